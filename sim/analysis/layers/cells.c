#include "analysis/layers/cells.h"

#include <inttypes.h>
#include <string.h>

const char *cells_text(const CsvRow *row, int column) {
  return column != NO_COLUMN && column < row->filled ? row->cells[column] : "";
}

static bool matches(const char *pattern, const char *text) { return g_regex_match_simple(pattern, text, 0, 0); }

// `dW` is a gradient of the weights.
bool cells_suggest_depthwise(const char *text) {
  return matches("(?i:depth[-_ ]?wise|dwconv|convdw)|(?<![A-Za-z])(dwc?|dwise|dp)(?![a-z])|(?<![A-Z])DW|Dw(?![a-z])",
                 text);
}

static bool is_one_of(const char *cell, const char *const *words) {
  for (; *words != NULL; words++)
    if (g_ascii_strcasecmp(cell, *words) == 0) return true;
  return false;
}

static bool is_blank(const char *cell) { return is_one_of(cell, (const char *const[]){"", "-", "none", "n/a", NULL}); }

// A comment or a sparsity, which SCALE-Sim's files put after the sizes whatever the heading there.
static bool is_annotation(const char *cell) { return *cell == '#' || strchr(cell, ':') != NULL; }

// A sparsity of N:N.
static bool is_dense(const char *cell) {
  const char *colon = strchr(cell, ':');
  return colon != NULL && strlen(colon + 1) == (size_t)(colon - cell) && strncmp(cell, colon + 1, colon - cell) == 0;
}

static bool is_required(const Headings *headings, int column) {
  for (int size = 0; size < headings->size_count; size++)
    if (headings->size_columns[size] == column) return true;
  return false;
}

bool cells_refuse(const LayerCells *cells, int column, const char *cause, GError **error) {
  const char *cell = cells_text(cells->row, column), *heading = headings_text(cells->headings, column);
  g_autofree char *quoted = *cell != '\0' ? g_strdup_printf("'%.80s' ", cell) : g_strdup("");
  return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": row %" PRId64 " (%.80s), column %d (%.80s): %s%s",
                   csv_reader_path(cells->csv), cells->row->line, cells->row->line, cells->name, column + 1,
                   *heading != '\0' ? heading : "no heading", quoted, cause);
}

static bool read_number(const LayerCells *cells, int column, int64_t *size, GError **error) {
  if (*cells_text(cells->row, column) == '\0')
    return cells_refuse(cells, column, "is empty, but a size is needed", error);
  if (csv_reader_integer(cells->csv, cells->row, column, size, NULL) && *size >= 0) return true;
  double number = 0;
  const bool huge = csv_reader_number(cells->csv, cells->row, column, &number, NULL) && number > 0x1p53;
  return cells_refuse(cells, column,
                      huge         ? "is too large"
                      : number < 0 ? "is not a size, since it is negative"
                                   : "is not a whole number",
                      error);
}

// Without brackets or a times sign, `1 200` could be one number.
static bool is_list(const char *cell) {
  return strpbrk(cell, "[(xX×*") != NULL &&
         matches("^[[(] *[0-9]{1,18}([ ,;]+[0-9]{1,18})*[ ,]*[])]$|^[0-9]{1,18}( *[xX×*] *[0-9]{1,18})+$", cell);
}

// ONNX lists a padding as top, left, bottom, right, and others as top, bottom, left, right.
static bool read_list(const LayerCells *cells, LayerTrait trait, LayerSide side, int64_t *size, GError **error) {
  const int *columns = cells->headings->columns[trait], column = columns[side];
  int64_t items[SIDES + 1] = {0};
  int count = 0;
  for (char *rest = (char *)cells->row->cells[column]; count <= SIDES && (rest = strpbrk(rest, "0123456789")) != NULL;)
    items[count++] = g_ascii_strtoll(rest, &rest, 10);
  if (count > 1 && (trait > TRAIT_OUTPUT || columns[SIDE_TOP] != columns[SIDE_LEFT]))
    return cells_refuse(cells, column, "has several sizes, but the column is for one", error);
  if (count > 2 && (count != SIDES || trait != TRAIT_PADDING))
    return cells_refuse(cells, column, "is neither one size, nor a height and a width", error);
  if (count == SIDES && items[1] != items[2])
    return cells_refuse(cells, column,
                        "does not say which side is which; use the columns Pad top, Pad bottom, Pad left and Pad right",
                        error);
  *size = items[side * count / SIDES];
  return true;
}

static bool read_flag(const LayerCells *cells, int column, int64_t *flag, GError **error) {
  static const char *const YES[] = {"1", "1.0", "true", "t", "yes", "y", "x", "dw", "depthwise", NULL};
  static const char *const NO[] = {"0", "0.0", "false", "f", "no", "n", NULL};
  const char *cell = cells->row->cells[column];
  *flag = is_one_of(cell, YES);
  return *flag || is_one_of(cell, NO) || cells_refuse(cells, column, "is neither true nor false", error);
}

// Whether the type is depthwise. One that is more than that, such as a separable convolution, states nothing.
static int64_t read_type(const char *cell) {
  static const char PLAIN_TYPE[] =
      "(?i)^(conv(olution(al)?)?([12]d)?|pw|point[-_ ]?wise|group(ed)?|standard|regular|"
      "normal|fc|dense|linear|fully[-_ ]?connected|gemm|matmul)([-_ ]?conv(olution|2d)?)?$";
  if (matches(PLAIN_TYPE, cell)) return false;
  return (cells_suggest_depthwise(cell) || strcmp(cell, "DP") == 0) && !matches("(?i)sep|trans", cell) ? true
                                                                                                       : UNSTATED;
}

static bool read_size(const LayerCells *cells, LayerTrait trait, LayerSide side, int64_t *size, GError **error) {
  const int column = cells->headings->columns[trait][side];
  const char *cell = cells_text(cells->row, column);
  const bool required = is_required(cells->headings, column);
  *size = UNSTATED;
  if (!required && (is_blank(cell) || is_annotation(cell))) return true;
  if (trait == TRAIT_DEPTHWISE) return read_flag(cells, column, size, error);
  if (trait == TRAIT_TYPE)
    *size = read_type(cell);
  else if (trait == TRAIT_PADDING && g_ascii_strcasecmp(cell, "valid") == 0)
    *size = 0;
  else if (trait == TRAIT_PADDING && is_one_of(cell, (const char *const[]){"same", "same_upper", "same_lower", NULL}))
    *size = SAME_PADDING;
  else if (!(is_list(cell) ? read_list(cells, trait, side, size, error) : read_number(cells, column, size, error)))
    return false;
  const bool starts_at_one = trait == TRAIT_DILATION || trait == TRAIT_GROUPS || trait == TRAIT_OUTPUT;
  return *size != 0 || !starts_at_one || cells_refuse(cells, column, "must be at least 1", error);
}

bool cells_read(LayerCells *cells, GError **error) {
  for (LayerTrait trait = 0; trait < TRAITS; trait++)
    for (LayerSide side = 0; side < SIDES; side++) cells->sizes[trait][side] = UNSTATED;
  for (int column = 0; column < MAX(cells->row->count, MOST_SIZE_COLUMNS + 1); column++) {
    const LayerTrait trait = headings_trait(cells->headings, column);
    for (LayerSide side = 0; trait < TRAIT_NAME && side < SIDES; side++)
      if (cells->headings->columns[trait][side] == column &&
          !read_size(cells, trait, side, &cells->sizes[trait][side], error))
        return false;
  }
  return true;
}

static bool is_modelled(const LayerCells *cells, int column) {
  const char *cell = cells->row->cells[column];
  if (*cell == '\0' || is_dense(cell) || column == cells->headings->columns[TRAIT_NAME][0]) return true;
  const LayerTrait trait = headings_trait(cells->headings, column);
  if (trait == TRAIT_TYPE) return is_blank(cell) || cells->sizes[TRAIT_TYPE][0] != UNSTATED;
  return trait != TRAITS && !is_annotation(cell);
}

char *cells_not_modelled(const LayerCells *cells, bool *ignored) {
  g_autoptr(GString) list = g_string_new(NULL);
  for (int column = 0; column < cells->row->filled; column++) {
    if (is_modelled(cells, column)) continue;
    const char *heading = headings_text(cells->headings, column);
    g_string_append_printf(list, "%s%s%s%s", list->len > 0 ? "; " : "", heading, *heading != '\0' ? " " : "",
                           cells->row->cells[column]);
    if (*heading != '\0') ignored[column] = true;
  }
  return list->len > 0 ? g_strdup(list->str) : NULL;
}

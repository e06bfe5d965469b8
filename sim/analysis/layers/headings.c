#include "analysis/layers/headings.h"

// SCALE-Sim's columns after the name, in its order.
typedef struct {
  LayerTrait trait;
  LayerSide side;
  unsigned sides;
  const char *heading;
} Place;

static const Place CONVOLUTION_PLACES[] = {
    {TRAIT_INPUT, SIDE_TOP, ON_HEIGHT, "IFMAP Height"},   {TRAIT_INPUT, SIDE_LEFT, ON_WIDTH, "IFMAP Width"},
    {TRAIT_FILTER, SIDE_TOP, ON_HEIGHT, "Filter Height"}, {TRAIT_FILTER, SIDE_LEFT, ON_WIDTH, "Filter Width"},
    {TRAIT_CHANNELS, SIDE_TOP, ON_ALL, "Channels"},       {TRAIT_FILTERS, SIDE_TOP, ON_ALL, "Num Filter"},
    {TRAIT_STRIDE, SIDE_TOP, ON_ALL, "Strides"}};
static const Place PRODUCT_PLACES[] = {
    {TRAIT_M, SIDE_TOP, ON_ALL, "M"}, {TRAIT_N, SIDE_TOP, ON_ALL, "N"}, {TRAIT_K, SIDE_TOP, ON_ALL, "K"}};

static const char *const TRAIT_NAMES[TRAITS] = {[TRAIT_INPUT] = "the input's size",
                                                [TRAIT_FILTER] = "the filter's size",
                                                [TRAIT_CHANNELS] = "Channels",
                                                [TRAIT_FILTERS] = "Num Filter",
                                                [TRAIT_GROUPS] = "the groups",
                                                [TRAIT_M] = "M",
                                                [TRAIT_N] = "N",
                                                [TRAIT_K] = "K",
                                                [TRAIT_BATCH] = "the batch"};

// One attempt to read the header, as that of convolutions or of products.
typedef struct {
  Headings headings;
  const Place *places;
  bool ambiguous[TRAITS];
} Reading;

const char *headings_text(const Headings *headings, int column) {
  return headings->header != NULL && column < headings->header->filled ? headings->header->cells[column] : "";
}

LayerTrait headings_trait(const Headings *headings, int column) {
  for (LayerTrait trait = 0; trait < TRAITS; trait++)
    for (LayerSide side = 0; side < SIDES; side++)
      if (headings->columns[trait][side] == column) return trait;
  return TRAITS;
}

static bool is_free_match(const Headings *headings, int column, const GRegex *pattern) {
  return column != NO_COLUMN && headings_trait(headings, column) == TRAITS &&
         heading_pattern_matches(pattern, headings_text(headings, column));
}

static int find_free_match(const Headings *headings, const GRegex *pattern) {
  for (int column = 0; column < headings->header->filled; column++)
    if (is_free_match(headings, column, pattern)) return column;
  return NO_COLUMN;
}

static unsigned free_sides(const Headings *headings, LayerTrait trait) {
  unsigned sides = 0;
  for (LayerSide side = 0; side < SIDES; side++) sides |= (headings->columns[trait][side] == NO_COLUMN) << side;
  return sides;
}

static void assign(Headings *headings, LayerTrait trait, unsigned sides, int column) {
  for (LayerSide side = 0; side < SIDES; side++)
    if (sides & 1U << side) headings->columns[trait][side] = column;
}

static int usual_column(const Reading *reading, LayerTrait trait, unsigned sides) {
  for (int place = 0; place < reading->headings.size_count; place++)
    if (reading->places[place].trait == trait && (reading->places[place].sides & sides)) return place + 1;
  return trait == TRAIT_NAME ? 0 : NO_COLUMN;
}

// A heading for both axes that stands twice gives the height and then the width.
static void assign_repeat(Headings *headings, LayerTrait trait, int column) {
  if (heading_pattern_repeats(headings_text(headings, column), headings_text(headings, column + 1)))
    assign(headings, trait, ON_WIDTH, column + 1);
}

static void apply_pattern(Reading *reading, const HeadingPattern *rule) {
  Headings *headings = &reading->headings;
  const unsigned unassigned = free_sides(headings, rule->trait), sides = rule->sides & unassigned;
  if (sides == 0 || ((rule->flags & AFTER_HEIGHT) && (unassigned & ON_HEIGHT))) return;
  g_autoptr(GRegex) pattern = heading_pattern_compile(rule);
  const int usual = usual_column(reading, rule->trait, sides);
  int column = is_free_match(headings, usual, pattern) ? usual : NO_COLUMN;
  if (column == NO_COLUMN && !(rule->flags & IN_PLACE)) column = find_free_match(headings, pattern);
  if (column == NO_COLUMN) return;
  assign(headings, rule->trait, sides, column);
  if (rule->trait <= TRAIT_OUTPUT && sides == ON_ALL) assign_repeat(headings, rule->trait, column);
  reading->ambiguous[rule->trait] |= (rule->flags & AMBIGUOUS) != 0;
}

static Reading read_as(const CsvRow *header, bool is_product) {
  Reading reading = {
      .headings = {.header = header,
                   .is_product = is_product,
                   .size_count = is_product ? G_N_ELEMENTS(PRODUCT_PLACES) : G_N_ELEMENTS(CONVOLUTION_PLACES)},
      .places = is_product ? PRODUCT_PLACES : CONVOLUTION_PLACES};
  for (LayerTrait trait = 0; trait < TRAITS; trait++) assign(&reading.headings, trait, ON_ALL, NO_COLUMN);
  for (const HeadingPattern *rule = is_product ? PRODUCT_HEADINGS : CONVOLUTION_HEADINGS;
       header != NULL && rule->pattern != NULL; rule++)
    apply_pattern(&reading, rule);
  return reading;
}

static int column_of(const Reading *reading, int place) {
  return reading->headings.columns[reading->places[place].trait][reading->places[place].side];
}

static bool names_surely(const Reading *reading, LayerTrait trait) {
  return free_sides(&reading->headings, trait) != ON_ALL && !reading->ambiguous[trait];
}

// SCALE-Sim is told the form by an option. Here the headings tell, or else the number of columns.
static bool holds_products(const Reading *products, const Reading *convolutions, int column_count) {
  bool complete = true, leading = true;
  for (int place = 0; place < products->headings.size_count; place++) {
    complete = complete && column_of(products, place) != NO_COLUMN;
    leading = leading && names_surely(products, products->places[place].trait) &&
              column_of(products, place) <= products->headings.size_count;
  }
  const int signs = names_surely(convolutions, TRAIT_FILTER) + names_surely(convolutions, TRAIT_STRIDE) +
                    names_surely(convolutions, TRAIT_CHANNELS) + names_surely(convolutions, TRAIT_FILTERS);
  return leading || (signs < 2 && (complete || column_count < MOST_SIZE_COLUMNS));
}

// Whether each size either has its usual column, or has none and can take that one.
static bool is_in_usual_order(const Reading *reading) {
  for (int place = 0; place < reading->headings.size_count; place++) {
    const int column = column_of(reading, place);
    if (column == NO_COLUMN ? headings_trait(&reading->headings, place + 1) != TRAITS : column != place + 1)
      return false;
  }
  return true;
}

static void add_guess(const Headings *headings, int column, const char *meaning, GPtrArray *guesses) {
  const char *heading = headings_text(headings, column);
  if (*heading != '\0')
    g_ptr_array_add(guesses, g_strdup_printf("column %d (%.80s) as %s", column + 1, heading, meaning));
}

static bool place_sizes(Reading *reading, GPtrArray *guesses, GError **error) {
  Headings *headings = &reading->headings;
  const bool in_order = is_in_usual_order(reading);
  for (int place = 0; place < headings->size_count; place++) {
    const Place *size = &reading->places[place];
    if (column_of(reading, place) == NO_COLUMN) {
      if (!in_order)
        return error_set(error, ERROR_INPUT,
                         "no column is headed '%s', and the others are not in SCALE-Sim's order, so its place is "
                         "unknown; add or rename that column",
                         size->heading);
      assign(headings, size->trait, size->sides & free_sides(headings, size->trait), place + 1);
      add_guess(headings, place + 1, size->heading, guesses);
    }
    headings->size_columns[place] = column_of(reading, place);
  }
  return true;
}

bool headings_read(Headings *headings, const CsvRow *first, bool is_header, GPtrArray *guesses, GError **error) {
  const CsvRow *header = is_header ? first : NULL;
  const Reading products = read_as(header, true), convolutions = read_as(header, false);
  Reading reading = holds_products(&products, &convolutions, first->filled) ? products : convolutions;
  if (!place_sizes(&reading, guesses, error)) return false;
  *headings = reading.headings;
  for (LayerTrait trait = 0; trait < TRAITS; trait++) {
    const int column = headings->columns[trait][SIDE_TOP];
    if (reading.ambiguous[trait] && column != usual_column(&reading, trait, ON_ALL))
      add_guess(headings, column, TRAIT_NAMES[trait], guesses);
  }
  const LayerTrait in_first = headings_trait(headings, 0);
  if (free_sides(headings, TRAIT_NAME) == ON_ALL && (in_first == TRAITS || in_first == TRAIT_TYPE))
    assign(headings, TRAIT_NAME, ON_ALL, 0);
  return true;
}

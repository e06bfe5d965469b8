#include "analysis/localmem/work_group.h"

#include "output/terminal.h"
#include "schedule/access/packing.h"

#include <inttypes.h>

enum { MAX_SIDE = 2 * MAX_GROUP_SIDE + 2 * MAX_RADIUS, DRAWN_OF_WHOLE = 8 };

// The number of readers of each element of the bounding box. All elements of a whole row or column have the same
// number, so only a part of it is stored.
typedef struct {
  int rows, columns;
  int readers[MAX_SIDE][MAX_SIDE];
} Grid;

static Grid *grid_new(const Pattern *pattern, const Geometry *geometry, int part_of_whole) {
  const int side = pattern->shape == SHAPE_BLOCK   ? 2 * (int)geometry->radius + 1
                   : pattern->shape == SHAPE_CROSS ? 3
                                                   : 1;
  const int height = pattern->shape == SHAPE_COLUMN ? part_of_whole : side;
  const int width = pattern->shape == SHAPE_ROW ? part_of_whole : side;
  Grid *grid = g_new0(Grid, 1);
  for (int item = 0; item < geometry->group * geometry->group; item++) {
    const int tx = item % (int)geometry->group, ty = item / (int)geometry->group;
    const int top = pattern->row.tx * tx + pattern->row.ty * ty;
    const int left = pattern->column.tx * tx + pattern->column.ty * ty;
    for (int down = 0; down < height; down++)
      for (int right = 0; right < width; right++)
        grid->readers[top + down][left + right] += pattern->shape != SHAPE_CROSS || down == 1 || right == 1;
    grid->rows = MAX(grid->rows, top + height);
    grid->columns = MAX(grid->columns, left + width);
  }
  return grid;
}

static Packing *grid_pack(const Grid *grid) {
  g_autofree bool *read = g_new(bool, (size_t)grid->rows *(size_t)grid->columns);
  for (int row = 0; row < grid->rows; row++)
    for (int column = 0; column < grid->columns; column++)
      read[row * grid->columns + column] = grid->readers[row][column] > 0;
  return packing_new(grid->rows, grid->columns, read);
}

WorkGroup work_group_measure(const Pattern *pattern, const Geometry *geometry) {
  g_autofree Grid *grid = grid_new(pattern, geometry, 1);
  const int64_t down = pattern->shape == SHAPE_COLUMN ? geometry->size : 1;
  const int64_t across = pattern->shape == SHAPE_ROW ? geometry->size : 1;
  g_autofree Packing *packing = grid_pack(grid);
  return (WorkGroup){.reads = geometry->group * geometry->group * pattern_reads(pattern, geometry),
                     .footprint = packing->count * across * down,
                     .rows = grid->rows * down,
                     .columns = grid->columns * across,
                     .packed_columns = packing->width * across,
                     .reorders = pattern->row.tx != 0 && geometry->group > 1};
}

static void append_element(GString *line, int readers) { g_string_append_c(line, ".123456789#"[MIN(readers, 10)]); }

void work_group_draw(FILE *stream, const Pattern *pattern, const Geometry *geometry) {
  static const int GAP = 4, TITLE_WIDTH = 16;
  const WorkGroup group = work_group_measure(pattern, geometry);
  const int part = (int)MIN(geometry->size, DRAWN_OF_WHOLE);
  g_autofree Grid *grid = grid_new(pattern, geometry, part);
  const int indent = MAX(grid->columns, TITLE_WIDTH) + GAP;
  g_autofree Packing *packing = grid_pack(grid);
  g_autofree char *title = g_strdup_printf("max: %" PRId64 " x %" PRId64, group.rows, group.columns);
  terminal_print(stream, STYLE_BOLD, "%-*smin: %" PRId64 " x %" PRId64 "\n", indent, title, group.rows,
                 group.packed_columns);
  for (int row = 0; row < grid->rows; row++) {
    g_autoptr(GString) box = g_string_new(NULL);
    g_autoptr(GString) packed = g_string_new(NULL);
    for (int column = 0; column < grid->columns; column++) append_element(box, grid->readers[row][column]);
    for (int place = 0; place < packing->width; place++)
      append_element(packed, place < packing_row_length(packing, row)
                                 ? grid->readers[row][packing_column(packing, row, place)]
                                 : 0);
    fprintf(stream, "%-*s%s\n", indent, box->str, packed->str);
  }
  fputs("A digit counts the work-items that read an element; # is ten or more.\n", stream);
  if (grid->rows < group.rows || grid->columns < group.columns)
    fprintf(stream, "Only the first %d elements of each %s are drawn.\n", part, pattern_shape_name(pattern->shape));
}

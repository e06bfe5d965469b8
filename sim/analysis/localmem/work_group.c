#include "analysis/localmem/work_group.h"

#include "output/terminal.h"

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

static int row_footprint(const Grid *grid, int row) {
  int elements = 0;
  for (int column = 0; column < grid->columns; column++) elements += grid->readers[row][column] > 0;
  return elements;
}

WorkGroup work_group_measure(const Pattern *pattern, const Geometry *geometry) {
  g_autofree Grid *grid = grid_new(pattern, geometry, 1);
  const int64_t down = pattern->shape == SHAPE_COLUMN ? geometry->size : 1;
  const int64_t across = pattern->shape == SHAPE_ROW ? geometry->size : 1;
  WorkGroup group = {.reads = geometry->group * geometry->group * pattern_reads(pattern, geometry),
                     .rows = grid->rows * down,
                     .columns = grid->columns * across,
                     .reorders = pattern->row.tx != 0 && geometry->group > 1};
  for (int row = 0; row < grid->rows; row++) {
    const int64_t elements = row_footprint(grid, row) * across;
    group.footprint += elements * down;
    group.packed_columns = MAX(group.packed_columns, elements);
  }
  return group;
}

static void append_element(GString *line, int readers) { g_string_append_c(line, ".123456789#"[MIN(readers, 10)]); }

void work_group_draw(FILE *stream, const Pattern *pattern, const Geometry *geometry) {
  static const int GAP = 4, TITLE_WIDTH = 16;
  const WorkGroup group = work_group_measure(pattern, geometry);
  const int part = (int)MIN(geometry->size, DRAWN_OF_WHOLE);
  g_autofree Grid *grid = grid_new(pattern, geometry, part);
  const int indent = MAX(grid->columns, TITLE_WIDTH) + GAP;
  const int packed_columns = pattern->shape == SHAPE_ROW ? part : (int)group.packed_columns;
  g_autofree char *title = g_strdup_printf("max: %" PRId64 " x %" PRId64, group.rows, group.columns);
  terminal_print(stream, STYLE_BOLD, "%-*smin: %" PRId64 " x %" PRId64 "\n", indent, title, group.rows,
                 group.packed_columns);
  for (int row = 0; row < grid->rows; row++) {
    g_autoptr(GString) box = g_string_new(NULL);
    g_autoptr(GString) packed = g_string_new(NULL);
    for (int column = 0; column < grid->columns; column++) {
      append_element(box, grid->readers[row][column]);
      if (grid->readers[row][column] > 0) append_element(packed, grid->readers[row][column]);
    }
    while ((int)packed->len < packed_columns) append_element(packed, 0);
    fprintf(stream, "%-*s%s\n", indent, box->str, packed->str);
  }
  fputs("A digit counts the work-items that read an element; # is ten or more.\n", stream);
  if (grid->rows < group.rows || grid->columns < group.columns)
    fprintf(stream, "Only the first %d elements of each %s are drawn.\n", part, pattern_shape_name(pattern->shape));
}

#include "compiler/emit/nest_code.h"

#include "scenario/kernel.h"
#include "schedule/domain.h"

#include <inttypes.h>
#include <string.h>

void nest_code_append_box(GString *code, const int64_t *low, const int64_t *extent, int dimensions) {
  for (int d = 0; d < dimensions; d++) g_string_append_printf(code, "%s%" PRId64, d > 0 ? ", " : "{{", low[d]);
  for (int d = 0; d < dimensions; d++)
    g_string_append_printf(code, "%s%" PRId64, d > 0 ? ", " : "}, {", low[d] + extent[d] - 1);
  g_string_append(code, "}}");
}

// Each loop runs from its value in `lows` to that in `highs`.
static void append_joins(GString *code, const EmittedStage *stage, const char *const *lows, const char *const *highs,
                         const char *fresh, int indent) {
  const Kernel *kernel = stage->kernel;
  for (int a = 0, count; a < kernel->array_count; a++) {
    const Index *indices = array_box_indices(kernel, &kernel->arrays[a], &count);
    const int dimensions = kernel->arrays[a].dimensions;
    for (int first = 0; first < count; first += dimensions) {
      g_string_append_printf(code, "%*sdmatile_join(&boxes[%d], %s, (dmatile_box)", indent, "", a,
                             first == 0 ? fresh : "0");
      for (int d = 0; d < dimensions; d++)
        stage_append_affine(g_string_append(code, d > 0 ? ", " : "{{"), &indices[first + d].low, kernel->loop_count,
                            lows, highs);
      for (int d = 0; d < dimensions; d++)
        stage_append_affine(g_string_append(code, d > 0 ? ", " : "}, {"), &indices[first + d].high, kernel->loop_count,
                            highs, lows);
      g_string_append_printf(code, "}}); /* %s */\n", stage_stream(stage, a));
    }
  }
}

static void append_bounded_boxes(GString *code, const EmittedStage *stage) {
  const int loops = stage->kernel->loop_count;
  const char *names[MAX_LOOPS];
  for (int loop = 0; loop < loops; loop++) names[loop] = stage_loop(stage, loop);
  stage_append_loops(g_string_append(code, "  int any = 0;\n"), stage, true);
  append_joins(g_string_append(code, " {\n"), stage, names, names, "!any", 2 * loops + 2);
  g_string_append_printf(code, "%*sany = 1;\n%*s}\n  return any;\n", 2 * loops + 2, "", 2 * loops, "");
}

static void append_rectangular_boxes(GString *code, const EmittedStage *stage) {
  g_auto(GStrv) lows = g_new0(char *, MAX_LOOPS + 1), highs = g_new0(char *, MAX_LOOPS + 1);
  for (int loop = 0; loop < stage->kernel->loop_count; loop++) {
    lows[loop] = g_strdup_printf("tile->low[%d]", loop);
    highs[loop] = g_strdup_printf("tile->high[%d]", loop);
  }
  const size_t start = code->len;
  append_joins(code, stage, (const char *const *)lows, (const char *const *)highs, "1", 2);
  g_string_append(code, strstr(code->str + start, "tile->") != NULL ? "  return 1;\n" : "  (void)tile;\n  return 1;\n");
}

// The plan's cut loops stand in the order of its levels, and the reduction loops come last.
static void append_nest(GString *code, const EmittedStage *stage) {
  const Plan *plan = stage->plan;
  const int loops = stage->kernel->loop_count;
  int64_t cells = 1;
  for (int level = plan->output_levels; level < plan->level_count; level++) cells *= plan->levels[level].count;
  g_string_append_printf(code, "static const dmatile_nest dmatile_%s_nest = {\n    .loops = %d, .order = ", stage->name,
                         loops);
  for (int place = 0, written = 0; place < 2 * loops; place++)
    if (plan->reduces[plan->loop_order[place % loops]] == (place >= loops))
      g_string_append_printf(code, "%s%d", written++ > 0 ? ", " : "{", plan->loop_order[place % loops]);
  for (int loop = 0; loop < loops; loop++)
    g_string_append_printf(code, "%s%" PRId64, loop > 0 ? ", " : "}, .tile = {", plan->scenario->schedule.tile[loop]);
  g_string_append_printf(code, "}, .cells_per_output = %" PRId64 ", .find_boxes = dmatile_%s_boxes};\n\n", cells,
                         stage->name);
}

static void append_shares(GString *code, const EmittedStage *stage) {
  const Plan *plan = stage->plan;
  const Tile whole = tile_of_nest(stage->kernel);
  g_string_append_printf(code, "static const dmatile_share dmatile_%s_shares[] = {\n", stage->name);
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    const Share share = plan_share(plan, worker);
    nest_code_append_box(g_string_append(code, "    {"), share.part != NULL ? share.part->first : whole.first,
                         share.part != NULL ? share.part->trips : whole.size, stage->kernel->loop_count);
    g_string_append_printf(code, ", %" PRId64 ", %" PRId64 "},\n",
                           plan->domain != NULL ? domain_site(plan->domain, share.first).cell : share.first,
                           share.steps);
  }
  g_string_append(code, "};\n\n");
}

void nest_code_append(GString *code, const EmittedStage *stage) {
  g_string_append_printf(code,
                         "/* What a tile touches of each array. */\nstatic int dmatile_%s_boxes(const dmatile_box "
                         "*tile, dmatile_box *boxes) {\n",
                         stage->name);
  (kernel_is_bounded(stage->kernel) ? append_bounded_boxes : append_rectangular_boxes)(code, stage);
  append_nest(g_string_append(code, "}\n\n"), stage);
  append_shares(code, stage);
}

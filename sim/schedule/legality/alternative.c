#include "schedule/legality/alternative.h"

#include "base/count.h"
#include "schedule/box.h"
#include "schedule/legality/hazard.h"

#include <inttypes.h>
#include <string.h>

// A candidate whose planning would visit more steps than this is passed over.
enum { MOST_VISITED_STEPS = 1 << 20 };

typedef struct {
  const Scenario *given;
  Scenario candidate;
  Schedule best;
  int64_t best_bytes; // COUNT_OVERFLOW until a legal schedule is known
} Search;

static bool is_done(const Search *search) { return search->best_bytes <= search->given->platform.scratchpad.size; }

static void try_candidate(Search *search) {
  if (is_done(search)) return;
  g_auto(Plan) plan;
  plan_lay_out(&plan, &search->candidate);
  const Kernel *kernel = &search->candidate.kernel;
  const bool visits_steps = !plan.uniform || !kernel_is_rectangular(kernel);
  if ((visits_steps && plan.steps > MOST_VISITED_STEPS) || hazard_suspect_dependence(&plan).kind != HAZARD_NONE) return;
  plan_clear(&plan);
  if (!plan_init(&plan, &search->candidate, NULL) || plan.scratchpad_bytes >= search->best_bytes ||
      hazard_suspect_dependence(&plan).kind != HAZARD_NONE || hazard_find_put(&plan).kind != HAZARD_NONE)
    return;
  search->best = search->candidate.schedule;
  search->best_bytes = plan.scratchpad_bytes;
}

// Leaves the loops in the mask uncut, and then halves the others until the tile fits.
static void try_uncut(Search *search, unsigned loops) {
  const Kernel *kernel = &search->given->kernel;
  int64_t *tile = search->candidate.schedule.tile;
  for (int loop = 0; loop < kernel->loop_count; loop++)
    tile[loop] = (loops >> loop & 1U) != 0 ? kernel->loops[loop].trips : search->given->schedule.tile[loop];
  for (bool halved = true; halved && !is_done(search);) {
    try_candidate(search);
    halved = false;
    for (int loop = 0; loop < kernel->loop_count; loop++) {
      if ((loops >> loop & 1U) != 0 || tile[loop] == 1) continue;
      tile[loop] /= 2;
      halved = true;
    }
  }
}

// Tiles of one iteration of the outer loops, a part of one loop and all of the inner ones keep the nest's own order.
static void try_in_nest_order(Search *search) {
  const Kernel *kernel = &search->given->kernel;
  for (int cut = 0; cut <= kernel->loop_count; cut++) {
    for (int loop = 0; loop < kernel->loop_count; loop++)
      search->candidate.schedule.tile[loop] = loop < cut    ? 1
                                              : loop == cut ? search->given->schedule.tile[loop]
                                                            : kernel->loops[loop].trips;
    try_candidate(search);
  }
}

static void find_legal(Search *search, int loop) {
  const Kernel *kernel = &search->given->kernel;
  Schedule *schedule = &search->candidate.schedule;
  unsigned dependent = loop >= 0 ? 1U << loop : 0;
  for (int d = 0; d < kernel->dependence_count; d++)
    dependent |= kernel->dependences[d].forward | kernel->dependences[d].backward;
  for (int place = 0; place < kernel->loop_count; place++) schedule->order[place] = place;
  schedule->sharing = SHARING_REPLICATE;
  schedule->fetch = FETCH_LIBERAL;
  schedule->uses_middle = false;
  memset(schedule->grid, 0, sizeof schedule->grid);
  try_uncut(search, dependent);
  try_in_nest_order(search);
  schedule->cores = schedule->buffers = 1;
  memset(schedule->array_buffers, 0, sizeof schedule->array_buffers);
  try_uncut(search, 0);
  try_in_nest_order(search);
  try_uncut(search, UINT_MAX);
}

// The keys in which the schedule differs from the given one, besides its tile.
static void append_changes(GString *text, const Scenario *scenario, const Schedule *schedule) {
  const Kernel *kernel = &scenario->kernel;
  const Schedule *given = &scenario->schedule;
  if (schedule->cores != given->cores || schedule_has_grid(given))
    g_string_append_printf(text, ", cores: %" PRId64, schedule->cores);
  if (schedule->buffers != given->buffers) g_string_append_printf(text, ", buffers: %" PRId64, schedule->buffers);
  if (memcmp(schedule->order, given->order, sizeof given->order) != 0) g_string_append(text, ", order: none");
  if (schedule->sharing != given->sharing) g_string_append(text, ", sharing: replicate");
  if (schedule->fetch != given->fetch) g_string_append(text, ", fetch: liberal");
  if (schedule->access != given->access) g_string_append(text, ", access: dma");
  for (int a = 0; a < kernel->array_count; a++)
    if (schedule->array_buffers[a] != given->array_buffers[a] &&
        (a == 0 || strcmp(kernel->arrays[a].name, kernel->arrays[a - 1].name) != 0))
      g_string_append_printf(text, ", array_buffers.%s: none", kernel->arrays[a].name);
}

char *alternative_describe(const Scenario *scenario, int loop) {
  g_autofree Search *search = g_new(Search, 1);
  search->given = scenario;
  search->candidate = *scenario;
  search->best_bytes = COUNT_OVERFLOW;
  find_legal(search, loop);
  if (search->best_bytes == COUNT_OVERFLOW && scenario->schedule.access != ACCESS_DMA) {
    search->candidate.schedule = scenario->schedule;
    search->candidate.schedule.access = ACCESS_DMA;
    find_legal(search, loop);
  }
  if (search->best_bytes == COUNT_OVERFLOW) return g_strdup("no legal schedule was found");
  GString *text = g_string_new(scenario->schedule.uses_middle ? "without schedule.middle, " : "");
  if (schedule_has_grid(&scenario->schedule)) g_string_append(text, "without schedule.grid, ");
  tile_append_text(g_string_append(text, "a legal schedule is {tile: "), &scenario->kernel, search->best.tile);
  append_changes(text, scenario, &search->best);
  g_string_append_c(text, '}');
  if (!is_done(search))
    g_string_append_printf(text, ", but it needs a scratchpad of %" PRId64 " bytes", search->best_bytes);
  return g_string_free(text, FALSE);
}

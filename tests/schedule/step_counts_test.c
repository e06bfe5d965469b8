// Counting steps by kind must agree with going through them, and under affine bounds with running the loops.
#include "schedule/box.h"
#include "support/evaluate.h"
#include "support/random_accelerator.h"

enum { SEEDS = 300, RANGES = 6, LOOPS = 4, SIDE = 13 };

typedef struct {
  int arrays;
  int64_t steps, iterations, begun, ended, shared_bytes, bytes, lines, box_bytes;
} Totals;

static void add_step(const Step *step, int64_t count, void *context) {
  Totals *totals = context;
  totals->steps += count;
  totals->iterations += count * step->iterations;
  totals->begun += count * step->begins_tile;
  totals->ended += count * step->ends_tile;
  totals->shared_bytes += count * step->shared_bytes;
  for (int a = 0; a < totals->arrays; a++) {
    totals->bytes += count * step->moved[a].bytes;
    totals->lines += count * step->moved[a].lines;
    totals->box_bytes += count * step->box_bytes[a];
  }
}

static void assert_tallies_agree(GRand *random, const Plan *plan, const Share *share) {
  for (int range = 0; range < RANGES; range++) {
    const int first = range == 0 ? 0 : g_rand_int_range(random, 0, (int)share->steps);
    const int end = range == 0 ? (int)share->steps : g_rand_int_range(random, first, (int)share->steps + 1);
    Totals by_kind = {.arrays = plan->scenario->kernel.array_count}, one_by_one = by_kind;
    plan_tally(plan, share, first, end, add_step, &by_kind);
    for (int position = first; position < end; position++) {
      Step step;
      plan_step_within(plan, share, position, &step);
      add_step(&step, 1, &one_by_one);
    }
    ck_assert_mem_eq(&by_kind.steps, &one_by_one.steps, sizeof(Totals) - offsetof(Totals, steps));
  }
}

START_TEST(chunks_of_spilt_sums_are_counted_by_kind) {
  int irregular = 0;
  for (uint32_t seed = 0; seed < SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Scenario scenario;
    random_accelerator(seed, ACCELERATOR_SPILL | (seed % 2 == 0 ? ACCELERATOR_SHAPE : ACCELERATOR_LOCAL_ELEMENT),
                       &(RandomOptions){.most_cores = 5, .most_steps = 150}, &scenario);
    g_auto(Plan) plan;
    ck_assert(plan_init(&plan, &scenario, NULL));
    for (int64_t worker = 0; plan.parts != NULL && worker < plan.workers; worker++) {
      const Share share = plan_share(&plan, worker);
      irregular += share.part->irregular;
      assert_tallies_agree(random, &plan, &share);
    }
  }
  ck_assert_int_gt(irregular, SEEDS / 10);
}
END_TEST

static const char NEST[] = "platform: {cores: 3, scratchpad: {size: 1GiB}, bus: {per_byte: 1}, dma: {setup: 1}}\n"
                           "kernel:\n"
                           "  loops: {i: 13, j: 13, k: 13, l: 13}\n"
                           "  arrays:\n"
                           "    A: {element: 4, read: [i+j-2*k]}\n"
                           "    B: {element: 4, read: [k-1..k+1, l], shape: [13, 13]}\n"
                           "    Y: {element: 4, write: [i, k]}\n"
                           "  compute: 1\n";

static Affine draw_bound(GRand *random, int loop, int least, int most) {
  Affine bound = {.constant = g_rand_int_range(random, least, most + 1)};
  for (int outer = 0; outer < loop; outer++)
    if (g_rand_boolean(random)) bound.per_loop[outer] = g_rand_int_range(random, -1, 3);
  return bound;
}

// The first iteration is always within the bounds.
static Scenario draw_nest(GRand *random) {
  Scenario scenario = scenario_from_yaml(NEST);
  for (int loop = 0; loop < LOOPS; loop++) {
    Loop *drawn = &scenario.kernel.loops[loop];
    drawn->bounded = loop == 2 || (loop > 0 && g_rand_boolean(random));
    if (drawn->bounded) drawn->bounds = (Index){draw_bound(random, loop, -SIDE, 0), draw_bound(random, loop, 0, SIDE)};
    scenario.schedule.tile[loop] = g_rand_int_range(random, 1, g_rand_boolean(random) ? 5 : SIDE + 1);
  }
  scenario.schedule.sharing = g_rand_boolean(random) ? SHARING_REPLICATE : SHARING_BUFFER;
  return scenario;
}

static int64_t value_at(const Affine *affine, const int64_t *point) {
  int64_t value = affine->constant;
  for (int loop = 0; loop < LOOPS; loop++) value += affine->per_loop[loop] * point[loop];
  return value;
}

// What the loops do within a tile: their iterations, and the range of A's index.
typedef struct {
  int64_t iterations;
  Range range;
} Touched;

static void run_loops(const Kernel *kernel, const Tile *tile, int loop, int64_t *point, Touched *touched) {
  if (loop == LOOPS) {
    const int64_t index = point[0] + point[1] - 2 * point[2];
    touched->iterations++;
    touched->range = range_join(touched->range, (Range){index, index});
    return;
  }
  const Loop *run = &kernel->loops[loop];
  for (point[loop] = tile->first[loop]; point[loop] < tile->first[loop] + tile->size[loop]; point[loop]++)
    if (!run->bounded ||
        (value_at(&run->bounds.low, point) <= point[loop] && point[loop] <= value_at(&run->bounds.high, point)))
      run_loops(kernel, tile, loop + 1, point, touched);
}

// Goes through the grid, output loops first, and compares each tile that has iterations with the next step.
static void compare_tiles(const Plan *plan, int place, Tile *tile, int64_t *position) {
  static const int ORDER[LOOPS] = {0, 2, 1, 3};
  if (place < LOOPS) {
    const int loop = ORDER[place];
    const int64_t size = plan->scenario->schedule.tile[loop];
    for (tile->first[loop] = 0; tile->first[loop] < SIDE; tile->first[loop] += size) {
      tile->size[loop] = MIN(size, SIDE - tile->first[loop]);
      compare_tiles(plan, place + 1, tile, position);
    }
    return;
  }
  Touched touched = {.range = {INT64_MAX, INT64_MIN}};
  run_loops(&plan->scenario->kernel, tile, 0, (int64_t[LOOPS]){0}, &touched);
  if (touched.iterations == 0) return;
  Step step;
  Box box;
  plan_step_at(plan, *position, 1, &step);
  plan_box(plan, (*position)++, 0, &box);
  if (step.iterations != touched.iterations || box.low[0] != touched.range.low ||
      box.low[0] + box.extent[0] - 1 != touched.range.high)
    ck_abort_msg("step %d differs from the loops", (int)*position - 1);
}

START_TEST(bounded_steps_are_those_of_the_loops) {
  for (uint32_t seed = 0; seed < SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const Scenario scenario = draw_nest(random);
    g_auto(Plan) plan;
    ck_assert(plan_init(&plan, &scenario, NULL));
    int64_t steps = 0;
    compare_tiles(&plan, 0, &(Tile){0}, &steps);
    ck_assert_int_eq(plan.steps, steps);
    const Share whole = plan_whole(&plan, 1);
    assert_tallies_agree(random, &plan, &whole);
  }
}
END_TEST

static const struct {
  const char *loops, *tile;
  int64_t steps, iterations;
} VAST[] = {
    // n (n + 1) / 2 in one tile, and n (n + 1) (2n + 1) / 6 in the 1 + 4 tiles of two rows.
    {"{i: 1000000000, j: 0..i, k: 1, l: 1}", "{}", 1, 500000000500000000},
    {"{i: 1000000, j: 0..i, k: 0..i, l: 1}", "{i: 500000, j: 500000, k: 500000}", 5, 333333833333500000},
    // 10^9 triangles of 100 rows, with the loop that no bound mentions outside and inside.
    {"{i: 1000000000, j: 1, k: 100, l: 0..k}", "{i: 1, k: 10, l: 10}", 55000000000, 5050000000000},
    {"{i: 100, j: 1, k: 0..i, l: 1000000000}", "{i: 10, k: 10, l: 1}", 55000000000, 5050000000000},
};

START_TEST(a_vast_nest_is_planned_without_going_through_it) {
  g_autofree char *yaml = g_strdup_printf(
      "platform: {preset: cell}\nkernel: {loops: %s, compute: 1, arrays: {Y: {element: 1, write: [i, k]}}}\n"
      "schedule: {tile: %s}",
      VAST[_i].loops, VAST[_i].tile);
  const Scenario scenario = scenario_from_yaml(yaml);
  g_auto(Plan) plan;
  ck_assert(plan_init(&plan, &scenario, NULL));
  ck_assert_int_eq(plan.steps, VAST[_i].steps);
  ck_assert_int_eq(plan.iterations, VAST[_i].iterations);
}
END_TEST

START_TEST(a_boundary_of_too_many_tiles_is_refused) {
  assert_cannot_run(ERROR_INPUT, "crosses too many tiles", NEST, "kernel.loops={i: 10000000, j: 0..i}",
                    "schedule.tile={i: 2, j: 2}");
}
END_TEST

// Only the first two of four rows have iterations, so A's box is the same in all steps although its loop is cut.
START_TEST(a_box_that_the_bounds_keep_in_place_has_one_buffer) {
  const Result result = evaluate_yaml(NEST, "kernel.loops={i: 4, j: i..1}", "kernel.arrays.A.read=[i]",
                                      "schedule={buffers: 2, tile: {i: 2, k: 1}}");
  ck_assert_int_eq(result.arrays[0].buffers, 1);
}
END_TEST

Suite *step_counts_suite(void) {
  TCase *tests = tcase_create("step_counts");
  tcase_add_test(tests, chunks_of_spilt_sums_are_counted_by_kind);
  tcase_add_test(tests, bounded_steps_are_those_of_the_loops);
  tcase_add_loop_test(tests, a_vast_nest_is_planned_without_going_through_it, 0, G_N_ELEMENTS(VAST));
  tcase_add_test(tests, a_boundary_of_too_many_tiles_is_refused);
  tcase_add_test(tests, a_box_that_the_bounds_keep_in_place_has_one_buffer);
  Suite *suite = suite_create("step_counts");
  suite_add_tcase(suite, tests);
  return suite;
}

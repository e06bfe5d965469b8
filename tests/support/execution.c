#include "support/execution.h"

#include "result/launch_plans.h"
#include "support/nest_execution.h"
#include "support/tiled_execution.h"

bool execution_agrees(const Plan *plan, uint32_t seed) {
  const Kernel *kernel = &plan->given->kernel;
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GHashTable) touched = values_new();
  g_autofree uint64_t *expected = memory_new(), *memory = memory_new();
  run_in_order(kernel, expected, touched);
  bool agrees = run_tiled(&plan, &kernel, 1, plan->precedence, random, memory);
  // Under affine bounds, a put may cover elements that the nest never touches.
  for (int element = 0; element < ELEMENTS; element++)
    agrees &= memory[element] == expected[element] ||
              (kernel_is_bounded(kernel) && !g_hash_table_contains(touched, GINT_TO_POINTER(element)));
  return agrees;
}

static bool run_launch(const Groups *groups, Kernel *const *kernels, int first, GRand *random, uint64_t *memory) {
  g_auto(LaunchPlans) launch;
  g_assert_true(launch_plans_init(&launch, groups, first, NULL));
  g_autofree const Plan **plans = g_new(const Plan *, launch.count);
  g_autofree const Kernel **lasts = g_new(const Kernel *, launch.count);
  for (int s = 0; s < launch.count; s++) {
    plans[s] = &launch.at[s].outer;
    lasts[s] = kernels[groups->at[first + s].last];
  }
  return run_tiled(plans, lasts, launch.count, launch.count > 1 ? launch.precedence : launch.at->outer.precedence,
                   random, memory);
}

bool execution_of_program_agrees(const Groups *groups, uint32_t seed) {
  const Program *program = groups->program;
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GHashTable) touched = values_new();
  g_autofree uint64_t *expected = memory_new(), *memory = memory_new();
  g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func(g_free);
  for (int stage = 0; stage < program->stage_count; stage++) {
    g_ptr_array_add(kernels, g_memdup2(&program->stages[stage].scenario->kernel, sizeof(Kernel)));
    program_arrays_apply(groups->arrays, kernels->pdata[stage]);
  }
  bool agrees = true;
  for (int64_t repeat = 0; repeat < program->repeat; repeat++) {
    for (int stage = 0; stage < program->stage_count; stage++) run_in_order(kernels->pdata[stage], expected, touched);
    for (int first = 0; first < (groups_are_pipelined(groups) ? 1 : groups->count); first++)
      agrees &= run_launch(groups, (Kernel **)kernels->pdata, first, random, memory);
  }
  for (int element = 0; element < ELEMENTS; element++) {
    const ProgramArray *array =
        groups_array(groups, (char[]){(char)('A' + element / (EXECUTION_SIDE * EXECUTION_SIDE)), '\0'});
    agrees &= memory[element] == expected[element] || (array != NULL && program_array_is_intermediate(array));
  }
  return agrees;
}

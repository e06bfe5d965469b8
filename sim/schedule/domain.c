#include "schedule/domain.h"

#include "base/count.h"
#include "schedule/region.h"

struct Domain {
  Regions regions;
  int output_levels;
  int64_t spans[MAX_LOOPS]; // of the grid's levels
  KnownSteps known;
  Box boxes[];
};

bool domain_attach(Plan *plan, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  Domain *domain = plan->domain = g_malloc0(sizeof *domain + (size_t)kernel->array_count * sizeof(Box));
  if (!regions_init(&domain->regions, plan, error)) return false;
  const Region *root = domain->regions.root;
  if (root->steps == 0) return error_set(error, ERROR_INPUT, "kernel.loops: the bounds leave no iteration");
  domain->output_levels = plan->output_levels;
  for (int level = 0; level < plan->level_count; level++) domain->spans[level] = plan->levels[level].span;
  domain->known.of_joint = g_new0(uint8_t, domain->regions.joints);
  const Tile nest = tile_of_nest(kernel);
  for (int a = 0; a < kernel->array_count; a++) box_of_clipped(kernel, a, &nest, root->clip, &domain->boxes[a]);
  plan->steps = root->steps;
  plan->tiles = root->tiles;
  plan->steps_per_tile = count_divide_up(root->steps, root->tiles);
  return true;
}

void domain_free(Domain *domain) {
  regions_clear(&domain->regions);
  for (int s = 0; s < domain->known.count; s++) g_free(domain->known.steps[s]);
  g_free(domain->known.of_joint);
  g_free(domain);
}

// The last run that has at most so many steps before it, or else so many tiles.
static const Run *find_run(const Region *region, bool by_steps, int64_t value) {
  const Run *run = region->runs;
  for (int count = region->run_count; count > 1; count -= count / 2)
    if ((by_steps ? run[count / 2].steps : run[count / 2].tiles) <= value) run += count / 2;
  return run;
}

// Moves an offset from the region's first step to that of the slice that it lies in. That is the run's `nth`.
static const Run *enter_slice(const Region *region, int64_t *offset, int64_t *nth) {
  const Run *run = find_run(region, true, *offset);
  *offset -= run->steps;
  *nth = run->count == 1 ? 0 : *offset / run->slice->steps;
  *offset -= *nth * run->slice->steps;
  return run;
}

Site domain_site(const Domain *domain, int64_t position) {
  const Region *region = domain->regions.root;
  Site site = {.run_end = region->steps, .joint_end = 1};
  for (int64_t offset = position, nth;;) {
    if (region->level == domain->output_levels) {
      site.output = region->whole ? NULL : region->clip;
      site.begins_tile = offset == 0;
      site.ends_tile = offset == region->steps - 1;
    }
    if (region->run_count == 0) break;
    const int64_t start = position - offset;
    const Run *run = enter_slice(region, &offset, &nth);
    site.cell += (run->digit + nth) * domain->spans[region->level];
    if (position - offset > start) site.joint = nth > 0 ? run->slice->own_joint : run->joint;
    site.joint_end = position + (nth > 0 ? run->count - nth : 1);
    if (!region->whole) site.run_end = start + (run->slice->whole ? region->whole_end : run->steps + run->count);
    region = run->slice;
  }
  site.clip = region->whole ? NULL : region->clip;
  return site;
}

int64_t domain_tile_start(const Domain *domain, int64_t tile) {
  const Region *region = domain->regions.root;
  if (tile == region->tiles) return region->steps;
  int64_t position = 0;
  while (tile > 0) {
    const Run *run = find_run(region, false, tile);
    region = run->slice;
    position += run->steps + (tile - run->tiles) / region->tiles * region->steps;
    tile = (tile - run->tiles) % region->tiles;
  }
  return position;
}

static int64_t iterations_before(const Region *region, int64_t offset) {
  if (offset == 0 || offset == region->steps) return offset > 0 ? region->clip->iterations : 0;
  int64_t nth;
  const Run *run = enter_slice(region, &offset, &nth);
  return run->iterations + nth * run->slice->clip->iterations + iterations_before(run->slice, offset);
}

int64_t domain_iterations(const Domain *domain, int64_t first, int64_t end) {
  return iterations_before(domain->regions.root, end) - iterations_before(domain->regions.root, first);
}

typedef struct {
  JointVisitor *visit;
  void *context;
} Tally;

// The region begins at `start`, and stands for so many copies. The range leaves out its first step, whose joint
// belongs to a region above.
static void tally_region(const Tally *tally, const Region *region, int64_t start, int64_t first, int64_t end,
                         int64_t copies) {
  while (first < end) {
    int64_t offset = first - start, nth;
    const Run *run = enter_slice(region, &offset, &nth);
    const Region *slice = run->slice;
    // Whole slices go together, but the first of a run has a joint of its own.
    const int64_t from = first - offset, left = run->count - nth;
    const int64_t count = offset > 1 ? 1 : CLAMP((end - from) / slice->steps, 1, left);
    if (offset == 0 && nth == 0) tally->visit(run->joint, from, copies, tally->context);
    const int64_t repeats = count - (offset > 0 || nth == 0);
    if (repeats > 0)
      tally->visit(slice->own_joint, from + (count - 1) * slice->steps, copies * repeats, tally->context);
    tally_region(tally, slice, from, MAX(first, from + 1), MIN(end, from + slice->steps), copies * count);
    first = from + count * slice->steps;
  }
}

void domain_tally(const Domain *domain, int64_t first, int64_t end, JointVisitor *visit, void *context) {
  if (first == 0 && end > 0) visit(0, 0, 1, context);
  tally_region(&(Tally){visit, context}, domain->regions.root, 0, MAX(first, 1), end, 1);
}

KnownSteps *domain_known_steps(Domain *domain) { return &domain->known; }

const Box *domain_box(const Domain *domain, int array) { return &domain->boxes[array]; }

bool domain_box_is_constant(const Domain *domain, int array) { return (domain->regions.changing >> array & 1U) == 0; }

const Clip *domain_clip(Domain *domain, const Tile *tile) {
  const Clip *clip = clipper_clip(domain->regions.clipper, tile);
  return clip != NULL && clip->iterations > 0 ? clip : NULL;
}

#include "schedule/domain.h"

#include "base/count.h"
#include "schedule/clip.h"

enum { MOST_RUNS = 4000000 };

// Without an `output`, a run is made of whole output tiles. With one, it lies within a single output tile.
typedef struct {
  int64_t position, tile, cell; // of its first step
  const Clip *clip, *output;
} Run;

struct Domain {
  Clipper *clipper;
  GArray *runs;           // and one more, that marks the end
  int64_t cells_per_tile; // of the grid
  unsigned latest;        // the run that was asked for last
  Box boxes[MAX_ARRAYS];
  bool varies[MAX_ARRAYS];
};

typedef struct {
  const Plan *plan;
  Domain *domain;
  Tile block;         // the tiles in question
  const Clip *output; // once the block lies within an output tile that is not whole
  int64_t steps, tiles;
  bool too_complex;
} Enumeration;

static const Run *run_at(const Domain *domain, unsigned number) { return &g_array_index(domain->runs, Run, number); }

static void include_boxes(Enumeration *enumeration, int64_t length, const Clip *clip) {
  const Kernel *kernel = &enumeration->plan->scenario->kernel;
  Domain *domain = enumeration->domain;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    Box box;
    box_of_clipped(kernel, a, &enumeration->block, clip, &box);
    if (enumeration->steps == 0) domain->boxes[a] = box;
    const bool moves_within = length > 1 && !enumeration->plan->arrays[a].constant;
    domain->varies[a] = domain->varies[a] || moves_within || !box_equal(array, &box, &domain->boxes[a]);
    box_join(array, &domain->boxes[a], &box);
  }
}

static void add_run(Enumeration *enumeration, int64_t cell, int64_t length, const Clip *clip) {
  include_boxes(enumeration, length, clip);
  GArray *runs = enumeration->domain->runs;
  const Run *last = runs->len > 0 ? run_at(enumeration->domain, runs->len - 1) : NULL;
  const bool continues = last != NULL && clip == NULL && last->clip == NULL && last->output == enumeration->output &&
                         last->cell + enumeration->steps - last->position == cell &&
                         (enumeration->output == NULL || last->tile == enumeration->tiles);
  if (!continues)
    g_array_append_vals(runs, &(Run){enumeration->steps, enumeration->tiles, cell, clip, enumeration->output}, 1);
  enumeration->too_complex = enumeration->too_complex || runs->len > MOST_RUNS;
  enumeration->steps += length;
  if (enumeration->output == NULL) enumeration->tiles += length / enumeration->domain->cells_per_tile;
}

// NULL if the block has no iteration.
static const Clip *clip_block(Enumeration *enumeration) {
  const Clip *clip = clipper_clip(enumeration->domain->clipper, &enumeration->block);
  enumeration->too_complex = enumeration->too_complex || clip == NULL;
  return clip != NULL && clip->iterations > 0 ? clip : NULL;
}

static void enumerate_digits(Enumeration *enumeration, int level, int64_t cell, int64_t first, int64_t end);

// The block has one digit in each level before this one, and is not inside the domain.
static void enumerate_level(Enumeration *enumeration, int level, int64_t cell) {
  const Plan *plan = enumeration->plan;
  const bool is_output_tile = level == plan->output_levels;
  if (is_output_tile && (enumeration->output = clip_block(enumeration)) == NULL) return;
  if (level < plan->level_count) {
    const int loop = plan->levels[level].loop;
    enumerate_digits(enumeration, level, cell, 0, plan->levels[level].count);
    enumeration->block.first[loop] = 0;
    enumeration->block.size[loop] = plan->scenario->kernel.loops[loop].trips;
  } else {
    const Clip *clip = clip_block(enumeration);
    if (clip != NULL) add_run(enumeration, cell, 1, clip);
  }
  if (!is_output_tile) return;
  enumeration->tiles++;
  enumeration->output = NULL;
}

// Halves a range of digits until each part is inside the domain, outside it, or a single digit.
static void enumerate_digits(Enumeration *enumeration, int level, int64_t cell, int64_t first, int64_t end) {
  if (enumeration->too_complex) return;
  const Scenario *scenario = enumeration->plan->scenario;
  const Level *cut = &enumeration->plan->levels[level];
  const int64_t size = scenario->schedule.tile[cut->loop], trips = scenario->kernel.loops[cut->loop].trips;
  enumeration->block.first[cut->loop] = first * size;
  enumeration->block.size[cut->loop] = (end == cut->count ? trips : end * size) - first * size;
  const Side side = clip_side(&scenario->kernel, &enumeration->block);
  if (side == SIDE_INSIDE) {
    add_run(enumeration, cell + first * cut->span, (end - first) * cut->span, NULL);
  } else if (side == SIDE_ACROSS && end - first == 1) {
    enumerate_level(enumeration, level + 1, cell + first * cut->span);
  } else if (side == SIDE_ACROSS) {
    enumerate_digits(enumeration, level, cell, first, first + (end - first) / 2);
    enumerate_digits(enumeration, level, cell, first + (end - first) / 2, end);
  }
}

bool domain_attach(Plan *plan, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  Domain *domain = plan->domain = g_new0(Domain, 1);
  domain->clipper = clipper_new(kernel);
  domain->runs = g_array_new(FALSE, FALSE, sizeof(Run));
  domain->cells_per_tile = plan->steps_per_tile;
  Enumeration enumeration = {.plan = plan, .domain = domain, .block = tile_of_nest(kernel)};
  enumerate_level(&enumeration, 0, 0);
  if (enumeration.too_complex)
    return error_set(
        error, ERROR_INPUT,
        "kernel.loops: the domain's boundary crosses too many tiles, or too many rows of them, to be planned");
  if (enumeration.steps == 0) return error_set(error, ERROR_INPUT, "kernel.loops: the bounds leave no iteration");
  g_array_append_vals(domain->runs, &(Run){.position = enumeration.steps, .tile = enumeration.tiles}, 1);
  plan->steps = enumeration.steps;
  plan->tiles = enumeration.tiles;
  plan->steps_per_tile = count_divide_up(enumeration.steps, enumeration.tiles);
  return true;
}

void domain_free(Domain *domain) {
  clipper_free(domain->clipper);
  g_array_unref(domain->runs);
  g_free(domain);
}

// The last run whose position, or else whose tile, is at most `value`.
static const Run *find_run(const Domain *domain, bool by_position, int64_t value) {
  unsigned low = 0;
  for (unsigned high = domain->runs->len; high - low > 1;) {
    const unsigned middle = low + (high - low) / 2;
    const Run *run = run_at(domain, middle);
    *((by_position ? run->position : run->tile) <= value ? &low : &high) = middle;
  }
  return run_at(domain, low);
}

// Steps are mostly asked for in order, each with the one before it.
static const Run *run_of_position(Domain *domain, int64_t position) {
  const unsigned end = MIN(domain->latest + 2, domain->runs->len - 1);
  for (unsigned near = domain->latest > 0 ? domain->latest - 1 : 0; near < end; near++)
    if (run_at(domain, near)->position <= position && position < run_at(domain, near + 1)->position)
      return run_at(domain, domain->latest = near);
  const Run *run = find_run(domain, true, position);
  domain->latest = (unsigned)(run - run_at(domain, 0));
  return run;
}

Site domain_site(Domain *domain, int64_t position) {
  const Run *run = run_of_position(domain, position);
  const int64_t offset = position - run->position;
  Site site = {run->cell + offset, run->clip, run->output, .run_first = run->position, .run_end = run[1].position};
  if (run->output == NULL) {
    site.begins_tile = offset % domain->cells_per_tile == 0;
    site.ends_tile = (offset + 1) % domain->cells_per_tile == 0;
  } else {
    site.begins_tile = offset == 0 && (position == 0 || run[-1].tile != run->tile);
    site.ends_tile = position + 1 == site.run_end && run[1].tile != run->tile;
  }
  return site;
}

int64_t domain_tile_start(const Domain *domain, int64_t tile) {
  if (tile == 0) return 0;
  const Run *before = find_run(domain, false, tile - 1);
  return before->output == NULL ? before->position + (tile - before->tile) * domain->cells_per_tile
                                : before[1].position;
}

const Box *domain_box(const Domain *domain, int array, bool *constant) {
  *constant = !domain->varies[array];
  return &domain->boxes[array];
}

const Clip *domain_clip(Domain *domain, const Tile *tile) {
  const Clip *clip = clipper_clip(domain->clipper, tile);
  return clip != NULL && clip->iterations > 0 ? clip : NULL;
}

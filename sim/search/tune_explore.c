// The analytic stage of a search.
#include "base/count.h"
#include "result/result.h"
#include "search/tune_move.h"
#include "search/tune_search.h"

#include <inttypes.h>
#include <math.h>

// A tile of 1 or of the whole loop, for each free loop, and everything else at its smallest. The schedule that needs
// the least scratchpad is one of these corners, since an array that is never cut needs only one buffer.
static int corner_count(const Space *space) { return space->fetch_count << space->loop_count; }

static Point corner(const Space *space, int number) {
  Point point = space->given;
  for (int free = 0; free < space->loop_count; free++)
    if ((number >> free & 1) == 0) point.tile[space->loops[free]] = 1;
  point.fetch = (uint16_t)space->fetches[number >> space->loop_count];
  if (space->free.cores) point.cores = 1;
  if (space->free.buffers) point.buffers = 1;
  return point;
}

// Whether the schedule would run if the scratchpad were large enough.
static bool runs_somewhere(Trials *trials, const Point *point, GError **error) {
  Scenario *scenario = &trials->scenario;
  const int64_t size = scenario->platform.scratchpad.size;
  double cycles;
  scenario->platform.scratchpad.size = COUNT_OVERFLOW - 1;
  point_apply(point, &scenario->schedule);
  const bool runs = result_predict(scenario, &cycles, error);
  scenario->platform.scratchpad.size = size;
  return runs;
}

int64_t search_least_bytes(Trials *trials) {
  int64_t least = COUNT_OVERFLOW;
  for (int number = 0; number < corner_count(&trials->space); number++) {
    const Point point = corner(&trials->space, number);
    if (space_visits(&trials->space, &point) > trials->space.most_visits) continue;
    const int64_t bytes = space_bytes(&trials->space, &point);
    if (bytes < least && runs_somewhere(trials, &point, NULL)) least = bytes;
  }
  return least;
}

bool search_explain_failure(Trials *trials, GError **error) {
  const int64_t least = search_least_bytes(trials);
  if (least == COUNT_OVERFLOW && !runs_somewhere(trials, &trials->space.given, error)) return false;
  return error_set(error, ERROR_INFEASIBLE,
                   "platform.scratchpad.size: no schedule fits in %" PRId64
                   " bytes; the least scratchpad that would do is %" PRId64 " bytes",
                   trials->scenario.platform.scratchpad.size, least);
}

// Counts through the values of every free key but the order, and takes buffers no deeper than this.
enum { ENUMERATED_BUFFERS = 4 };

static double enumerated_count(const Space *space) {
  double count = space->sharing_count * space->fetch_count;
  for (int free = 0; free < space->loop_count; free++) count *= (double)space_trips(space, space->loops[free]);
  return count * (double)(space->free.cores ? space->most_cores : 1) * (space->free.buffers ? ENUMERATED_BUFFERS : 1);
}

static int64_t take_digit(int64_t *number, int64_t radix) {
  const int64_t digit = *number % radix;
  *number /= radix;
  return digit;
}

static Point enumerated_point(const Space *space, int64_t number) {
  Point point = space->given;
  for (int free = 0; free < space->loop_count; free++)
    point.tile[space->loops[free]] = 1 + take_digit(&number, space_trips(space, space->loops[free]));
  if (space->free.cores) point.cores = (int32_t)(1 + take_digit(&number, space->most_cores));
  if (space->free.buffers) point.buffers = (int32_t)(1 + take_digit(&number, ENUMERATED_BUFFERS));
  point.sharing = (uint16_t)space->sharings[take_digit(&number, space->sharing_count)];
  point.fetch = (uint16_t)space->fetches[number];
  space_normalise(space, &point);
  return point;
}

static void enumerate(Trials *trials, double limit) {
  const int64_t count = (int64_t)enumerated_count(&trials->space);
  for (int64_t number = count - 1; number >= 0 && trials_may_work(trials, limit); number--) {
    const Point point = enumerated_point(&trials->space, number);
    if (space_fits(&trials->space, &point)) trials_predict(trials, &point);
  }
}

// Walks from `start`, taking a worse step with a chance that falls with the temperature, a fraction of the makespan.
// Returns the best that it met.
static Trial *anneal(Trials *trials, Trial *start, double hot, double work) {
  static const double COLD = 0.0003;
  enum { MOST_IDLE_MOVES = 300 };
  const double first = trials->work;
  Trial *at = start, *best = start;
  for (int idle = 0; idle < MOST_IDLE_MOVES && trials_may_work(trials, first + work); idle++) {
    const double temperature = hot * pow(COLD / hot, (trials->work - first) / work);
    const guint known = g_hash_table_size(trials->by_point);
    const Point point = isinf(at->predicted) ? move_anywhere(&trials->space, trials->random)
                                             : move_nearby(&trials->space, trials->random, &at->point);
    Trial *next = trials_predict(trials, &point);
    if (g_hash_table_size(trials->by_point) > known) idle = 0;
    if (trial_promise(next) <= trial_promise(at) * (1 - temperature * log(1 - g_rand_double(trials->random))))
      at = next;
    if (trial_promise(at) < trial_promise(best)) best = at;
  }
  return best;
}

// Many short walks look for the good regions. Each round then goes on with the better half, cooler and for longer.
static void anneal_in_rounds(Trials *trials, double work) {
  enum { ROUNDS = 4, MOST_WALKS = 24 };
  const double first = trials->work;
  g_autoptr(GPtrArray) known = trials_ranked(trials);
  g_autoptr(GPtrArray) walks = g_ptr_array_new();
  if (known->len > 0) g_ptr_array_add(walks, known->pdata[0]);
  while (walks->len < MOST_WALKS && (walks->len == 0 || trials_may_work(trials, first + work / 20))) {
    const Point point = move_anywhere(&trials->space, trials->random);
    g_ptr_array_add(walks, trials_predict(trials, &point));
  }
  for (int round = 0; round < ROUNDS; round++) {
    for (guint walk = 0; walk < walks->len; walk++)
      walks->pdata[walk] = anneal(trials, walks->pdata[walk], 0.1 / pow(3, round), work / ROUNDS / walks->len);
    trials_sort_by_promise(walks);
    g_ptr_array_set_size(walks, (gint)(walks->len + 1) / 2);
  }
}

void search_explore(Trials *trials, double work) {
  static const double WORK_OF_A_POINT = 8;
  Space *space = &trials->space;
  const double limit = trials->work + work;
  Point given = space->given;
  space_normalise(space, &given);
  trials_predict(trials, &given);
  Point square = space_square(space);
  space_normalise(space, &square);
  trials_predict(trials, &square);
  for (int number = 0; number < corner_count(space); number++) {
    Point point = corner(space, number);
    space_normalise(space, &point);
    if (space_fits(space, &point)) trials_predict(trials, &point);
  }
  if (enumerated_count(space) * WORK_OF_A_POINT < work) enumerate(trials, trials->work + work * 0.75);
  anneal_in_rounds(trials, MAX(limit - trials->work, work / 4));
}

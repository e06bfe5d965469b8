// The analytic stage of a search.
#include "base/count.h"
#include "search/moves.h"
#include "search/stages.h"

#include <math.h>

// Counts through the values of every free key but the order, and takes buffers no deeper than this.
enum { ENUMERATED_BUFFERS = 4 };

static int64_t size_count(const Space *space, int loop) {
  return count_divide_up(space_trips(space, loop), space->unit[loop]);
}

static double enumerated_count(const Space *space) {
  double count = space->sharing_count * space->fetch_count;
  for (int free = 0; free < space->loop_count; free++) count *= (double)size_count(space, space->loops[free]);
  return count * (double)(space->free.cores ? space->most_cores : 1) * (space->free.buffers ? ENUMERATED_BUFFERS : 1);
}

static int64_t take_digit(int64_t *number, int64_t radix) {
  const int64_t digit = *number % radix;
  *number /= radix;
  return digit;
}

static Point enumerated_point(const Space *space, int64_t number) {
  Point point = space->given;
  for (const int *loop = space->loops; loop < space->loops + space->loop_count; loop++)
    point.tile[*loop] = 1 + take_digit(&number, size_count(space, *loop)) * space->unit[*loop];
  if (space->free.cores) point.cores = (int32_t)(1 + take_digit(&number, space->most_cores));
  if (space->free.buffers) point.buffers = (int32_t)(1 + take_digit(&number, ENUMERATED_BUFFERS));
  point.sharing = (uint16_t)space->sharings[take_digit(&number, space->sharing_count)];
  point.fetch = (uint16_t)space->fetches[number];
  return point;
}

static void predict_if_it_fits(Trials *trials, Point point) {
  space_normalise(&trials->space, &point);
  if (space_fits(&trials->space, &point)) trials_predict(trials, &point);
}

static void enumerate(Trials *trials, double limit) {
  const int64_t count = (int64_t)enumerated_count(&trials->space);
  for (int64_t number = count - 1; number >= 0 && trials_may_work(trials, limit); number--)
    predict_if_it_fits(trials, enumerated_point(&trials->space, number));
}

// Walks from `start`, taking a worse step with a chance that falls with the temperature, a fraction of the makespan.
// Returns the best that it met.
static Trial *anneal(Trials *trials, Trial *start, double hot, double limit) {
  static const double COLD = 0.0003;
  enum { MOST_IDLE_MOVES = 300 };
  const double first = trials->work, work = limit - first;
  Trial *at = start, *best = start;
  for (int idle = 0; idle < MOST_IDLE_MOVES && trials_may_work(trials, limit); idle++) {
    const double temperature = hot * pow(COLD / hot, (trials->work - first) / work);
    const guint known = g_hash_table_size(trials->by_point);
    const Point point = isinf(at->predicted) ? move_anywhere(&trials->space, trials->random)
                                             : move_nearby(&trials->space, trials->random, &at->point);
    Trial *next = trials_predict(trials, &point);
    if (g_hash_table_size(trials->by_point) > known) idle = 0;
    if (trial_predicted_score(next) <=
        trial_predicted_score(at) * (1 - temperature * log(1 - g_rand_double(trials->random))))
      at = next;
    if (trial_predicted_score(at) < trial_predicted_score(best)) best = at;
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
  double limit = trials->work;
  for (int round = 0; round < ROUNDS; round++) {
    for (guint walk = 0; walk < walks->len; walk++) {
      limit = fmin(limit, trials->work) + work / ROUNDS / walks->len; // a walk that overran is made up for
      walks->pdata[walk] = anneal(trials, walks->pdata[walk], 0.1 / pow(3, round), limit);
    }
    trials_sort_by_prediction(walks);
    g_ptr_array_set_size(walks, (gint)(walks->len + 1) / 2);
  }
}

void search_analytic(Trials *trials, double work) {
  static const double WORK_OF_A_POINT = 8;
  Space *space = &trials->space;
  const double limit = trials->work + work;
  predict_if_it_fits(trials, space->given);
  predict_if_it_fits(trials, space_square(space));
  for (int number = 0; number < space_corner_count(space); number++)
    predict_if_it_fits(trials, space_corner(space, number));
  if (enumerated_count(space) * WORK_OF_A_POINT < work) enumerate(trials, trials->work + work * 0.75);
  anneal_in_rounds(trials, MAX(limit - trials->work, work / 4));
}

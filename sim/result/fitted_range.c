#include "result/fitted_range.h"

#include "base/number.h"
#include "schedule/loaded_latency.h"

#include <math.h>

enum { OUTSIDE_CORES = 1, OUTSIDE_GETS = 2, OUTSIDE_PUTS = 4 };

static unsigned command_bit(Direction direction) { return direction == DIRECTION_GET ? OUTSIDE_GETS : OUTSIDE_PUTS; }

// The mean, since the short commands of a ragged edge or a small array hardly affect the time.
static double command_bytes(const Result *result, Direction direction) {
  return result->translated ? 0 : mean_command_bytes(result->arrays, result->array_count, direction);
}

static void widen(CountRange *range, double value) {
  if (value == 0) return;
  range->least = range->least == 0 ? (int64_t)value : MIN(range->least, (int64_t)value);
  range->most = MAX(range->most, (int64_t)ceil(value));
}

void fitted_range_include(FittedRange *range, const Result *result) {
  widen(&range->cores, (double)result->active_cores);
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++)
    widen(&range->command, command_bytes(result, direction));
}

static bool is_outside(CountRange range, double value) {
  return value > 0 && (value < (double)range.least || (range.most > 0 && value > (double)range.most));
}

unsigned fitted_range_compare(const Scenario *scenario, const Result *result) {
  const FittedRange *fitted = &scenario->platform.fitted;
  unsigned outside = is_outside(fitted->cores, (double)result->active_cores) ? OUTSIDE_CORES : 0;
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++)
    if (is_outside(fitted->command, command_bytes(result, direction))) outside |= command_bit(direction);
  return outside;
}

const char *fitted_range_name(unsigned outside_fit) {
  if (outside_fit == 0) return NULL;
  if (outside_fit == OUTSIDE_CORES) return "cores";
  return outside_fit & OUTSIDE_CORES ? "cores and command size" : "command size";
}

static void append_range(GString *text, CountRange range, NumberText (*format)(double)) {
  const NumberText least = format((double)range.least), most = format((double)range.most);
  if (range.most == 0)
    g_string_append_printf(text, " (fitted on %s or more)", least.text);
  else if (range.least == 0)
    g_string_append_printf(text, " (fitted on up to %s)", most.text);
  else if (range.least == range.most)
    g_string_append_printf(text, " (fitted on %s)", most.text);
  else
    g_string_append_printf(text, " (fitted on %s to %s)", least.text, most.text);
}

char *fitted_range_describe(const Scenario *scenario, const Result *result) {
  if (result->outside_fit == 0) return NULL;
  const FittedRange *fitted = &scenario->platform.fitted;
  GString *text = g_string_new(NULL);
  if (result->outside_fit & OUTSIDE_CORES) {
    g_string_printf(text, "%s core%s", number_brief((double)result->active_cores).text,
                    result->active_cores == 1 ? "" : "s");
    append_range(text, fitted->cores, number_brief);
  }
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++) {
    if (!(result->outside_fit & command_bit(direction))) continue;
    g_string_append_printf(text, "%s%s of %s a command", text->len > 0 ? "; " : "",
                           direction == DIRECTION_GET ? "gets" : "puts",
                           number_bytes(command_bytes(result, direction)).text);
    append_range(text, fitted->command, number_bytes);
  }
  return g_string_free(text, FALSE);
}

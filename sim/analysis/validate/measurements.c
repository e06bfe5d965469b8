#include "analysis/validate/measurements.h"

#include "scenario/program.h"

#include <math.h>
#include <string.h>

enum { MAX_MEASUREMENTS = 10000000 };

void measurements_free(Measurements *measurements) {
  g_clear_pointer(&measurements->points, points_free);
  config_free(measurements->config);
  g_free(measurements->measured);
  g_free(measurements);
}

static bool parse_time(const char *text, bool in_seconds, Measurement *measurement, GError **error) {
  Quantity quantity;
  if (*text == '\0') return error_set(error, ERROR_INPUT, "the measurement is missing; fill it in or delete the row");
  if (!quantity_parse(text, &quantity, error)) return false;
  if (quantity.unit != UNIT_NONE && quantity.unit != UNIT_CYCLES && quantity.unit != UNIT_SECONDS)
    return error_set(error, ERROR_INPUT, "'%s' is not a time", text);
  if (quantity.real <= 0) return error_set(error, ERROR_INPUT, "a measurement must be above 0, and this is %s", text);
  *measurement = (Measurement){quantity.real, quantity.unit == UNIT_NONE ? in_seconds : quantity.unit == UNIT_SECONDS};
  return true;
}

// Where a file has both columns, each row's cycles count if it gives them.
static bool read_times(Measurements *measurements, int cycles_column, int seconds_column, GError **error) {
  Points *points = measurements->points;
  measurements->measured = g_new(Measurement, measurements->count);
  for (int row = 0; row < measurements->count; row++) {
    if (!points_select(points, row, error)) return false;
    const char *const *cells = points_cells(points);
    const bool in_seconds = cycles_column < 0 || (seconds_column >= 0 && !*cells[cycles_column]);
    const int column = in_seconds ? seconds_column : cycles_column;
    if (parse_time(cells[column], in_seconds, &measurements->measured[row], error)) continue;
    const Origin origin = points_origin(points);
    return error_prefix(error, "%s:%d: %s: ", origin.file, origin.line, points_names(points)[column]);
  }
  return true;
}

// A misnamed column must not turn a check against hardware into one against the simulator.
static bool refuse_misnamed_column(const Points *points, const char *path, GError **error) {
  for (const char *const *name = points_names(points); *name != NULL; name++)
    if (g_ascii_strncasecmp(*name, "meas", strlen("meas")) == 0)
      return error_set(error, ERROR_INPUT,
                       "%s: column '%s': did you mean measured_cycles or measured_seconds? A time in any other unit "
                       "needs it in the cell, as in 2.5ms",
                       path, *name);
  return true;
}

Measurements *measurements_open(Config *config, const PointsRequest *request, GError **error) {
  g_autoptr(Measurements) measurements = g_new0(Measurements, 1);
  measurements->config = config;
  Points *points = measurements->points = points_open(config, request, error);
  if (points == NULL) return NULL;
  if (points_count(points) > MAX_MEASUREMENTS) {
    error_format(error, ERROR_INPUT, "too many points: at most %d can be compared", MAX_MEASUREMENTS);
    return NULL;
  }
  measurements->count = (int)points_count(points);
  const int cycles = points_find(points, "measured_cycles"), seconds = points_find(points, "measured_seconds");
  const bool read = cycles < 0 && seconds < 0 ? refuse_misnamed_column(points, request->path, error)
                                              : read_times(measurements, cycles, seconds, error);
  return read ? g_steal_pointer(&measurements) : NULL;
}

bool measurements_require(const Measurements *measurements, const char *path, GError **error) {
  if (measurements->measured != NULL) return true;
  g_autofree char *names = g_strjoinv(", ", (char **)points_names(measurements->points));
  return error_set(error, ERROR_INPUT, "%s: there is no column measured_cycles or measured_seconds, only %s", path,
                   names);
}

bool measurements_cycles(const Measurements *measurements, int row, const Scenario *scenario, double *cycles,
                         GError **error) {
  const Measurement *measurement = &measurements->measured[row];
  *cycles = measurement->in_seconds ? measurement->time * scenario->platform.clock : measurement->time;
  if (!isfinite(*cycles)) return error_set(error, ERROR_INPUT, "the measured time is too long to count in cycles");
  return *cycles > 0 || error_set(error, ERROR_INPUT, "platform.clock: a measurement in seconds needs a clock; set it");
}

const Scenario *measurements_kernel(const Measurements *measurements, int row, GError **error) {
  return program_only_kernel(points_resolve(measurements->points, row, error), error);
}

void measurements_name_error(const Measurements *measurements, int row, GError **error) {
  if (error != NULL && points_select(measurements->points, row, NULL)) points_name_error(measurements->points, *error);
}

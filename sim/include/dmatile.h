// dmatile: simulates, predicts and tunes tiled kernels on multicores with DMA and scratchpads.
// Build with `pkg-config --cflags --libs dmatile`. The manual's page is library.md.
//
// Errors. A function that can fail has a last parameter `error`, and returns false, NULL or NaN on failure. It then
// stores a new error in *error, unless `error` is NULL or *error is already set. So start with a NULL pointer, and it
// will hold the first failure of a series of calls. Such a function refuses a NULL object or text; any other function
// needs valid arguments. Nothing is printed, and bad input never ends the process. Running out of memory may.
//
// Ownership. A returned pointer to const is borrowed. The caller owns any other, and passes it to its type's `_free`
// function. Each of those accepts NULL, and objects may be freed in any order. Arguments are copied where needed.
//
// Threads. Any thread may call any function, and threads may share any object but an inspector. Do not free an object
// while another thread uses it. Calls that use a context, directly or through a scenario or a result's keys, take turns
// under one lock for the whole process, so threads do not make simulation faster. No other call waits for that lock.
//
// The process. Numbers are read and written in the C locale, whatever the program's is. Signal handlers are left as
// they are, apart from a moment in the first simulation, in which SimGrid installs its own and they are put back.
// SimGrid has one engine in a process, and it cannot be restarted. That engine and the idle thread that runs it are the
// only state that outlives a context, and the program must not use SimGrid itself. To simulate in parallel, fork before
// the first simulation: a child that is forked later can load and predict, but not simulate. Do not fork during a call.
#ifndef DMATILE_H
#define DMATILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Such as "2.0.0".
const char *dmatile_version(void);

void dmatile_text_free(char *text);

// ---- Errors ----

typedef struct dmatile_error dmatile_error;

typedef enum {
  DMATILE_ERROR_INPUT = 1,      // a file, key, value or argument is malformed or refused
  DMATILE_ERROR_INFEASIBLE = 2, // the schedule is well formed, but does not fit the platform or is not legal
  DMATILE_ERROR_FAILURE = 3     // anything else
} dmatile_error_kind;

dmatile_error_kind dmatile_error_get_kind(const dmatile_error *error);

// What the program would print, with the file, line and key where they are known.
const char *dmatile_error_get_message(const dmatile_error *error);

void dmatile_error_free(dmatile_error *error);

// ---- Contexts ----

// Holds the options of simulation, and the caches that its scenarios share. These are released once the context and
// all of its scenarios and results have been freed.
typedef struct dmatile_context dmatile_context;

dmatile_context *dmatile_context_new(void);
void dmatile_context_free(dmatile_context *context);

// The program's --every-event, --spread-starts and --tolerance, for later calls. All are off in a new context.
// A tolerance is a fraction from 0, which is off, to less than 1.
bool dmatile_context_set_every_event(dmatile_context *context, bool enabled, dmatile_error **error);
bool dmatile_context_set_spread_starts(dmatile_context *context, bool enabled, dmatile_error **error);
bool dmatile_context_set_tolerance(dmatile_context *context, double tolerance, dmatile_error **error);

// ---- Scenarios ----

// A platform, a kernel and a schedule that have passed the checks of loading. It reads each file that it names once.
typedef struct dmatile_scenario dmatile_scenario;

// `assignments` is NULL, or a list of "KEY=VALUE" that ends with NULL. Each acts as one --set. Relative paths in a file
// start from its folder; those in a text or an assignment start from the working directory.
dmatile_scenario *dmatile_scenario_load_file(dmatile_context *context, const char *path, const char *const *assignments,
                                             dmatile_error **error);
dmatile_scenario *dmatile_scenario_load_text(dmatile_context *context, const char *yaml, const char *const *assignments,
                                             dmatile_error **error);
void dmatile_scenario_free(dmatile_scenario *scenario);

// Sets a key with the syntax, checks and messages of --set, in place of any earlier value. If the value is refused, the
// scenario stays as it was.
bool dmatile_scenario_set(dmatile_scenario *scenario, const char *key, const char *value, dmatile_error **error);

// Applies a list of "KEY=VALUE" that ends with NULL: all of it, or none. Use it for keys that are valid only together.
bool dmatile_scenario_set_all(dmatile_scenario *scenario, const char *const *assignments, dmatile_error **error);

// A key's value as --set takes it, in cycles and bytes. It fails for a key that has none, such as a feature that is
// off, and for presets and params, which have been replaced by what they stand for.
char *dmatile_scenario_get(const dmatile_scenario *scenario, const char *key, dmatile_error **error);

// YAML that loads to the same scenario.
char *dmatile_scenario_to_yaml(const dmatile_scenario *scenario, dmatile_error **error);

// ---- Running, predicting and tuning ----

// One row of results, and the scenario that gave it. It does not change when the scenario does.
typedef struct dmatile_result dmatile_result;

// As `dmatile run`, and `dmatile run --analytic`. Keys that are `auto` are tuned first, anew in each call.
dmatile_result *dmatile_run(const dmatile_scenario *scenario, dmatile_error **error);
dmatile_result *dmatile_predict(const dmatile_scenario *scenario, dmatile_error **error);

// As `dmatile tune`, and `dmatile tune --analytic`: the result of the best schedule. It chooses each key of the
// schedule that the scenario leaves out or sets to `auto`. The scenario is not changed.
dmatile_result *dmatile_tune(const dmatile_scenario *scenario, dmatile_error **error);
dmatile_result *dmatile_tune_analytic(const dmatile_scenario *scenario, dmatile_error **error);

void dmatile_result_free(dmatile_result *result);

// A numeric column, such as "makespan_cycles". A figure that was not computed is NaN, with no error.
double dmatile_result_number(const dmatile_result *result, const char *column, dmatile_error **error);

// Any column as CSV shows it, which is "" if it was not computed. It is valid as long as the result.
const char *dmatile_result_text(const dmatile_result *result, const char *column, dmatile_error **error);

// The keys that the tuner chose, such as "schedule.tile.i", up to a NULL. An optional mechanism that the winner does
// not use, such as a grid, is left out unless it was `auto`. The keys are valid as long as the result.
const char *const *dmatile_result_chosen_keys(const dmatile_result *result);

// As dmatile_scenario_get and dmatile_scenario_to_yaml, for the scenario with the chosen values filled in.
char *dmatile_result_get(const dmatile_result *result, const char *key, dmatile_error **error);
char *dmatile_result_to_yaml(const dmatile_result *result, dmatile_error **error);

// The columns, numbered from 0. Each function gives NULL past the last. The unit of a column of words is "".
const char *dmatile_column_name(size_t index);
const char *dmatile_column_unit(size_t index);
const char *dmatile_column_help(size_t index);

// ---- Address relations ----
// These move real data on this machine, and need no context. A relation is a sequence of (source, destination) pairs,
// encoded once and replayed many times. An address is an element's index in its array, from 0 to less than 2^48.

typedef struct dmatile_relation dmatile_relation;

typedef enum {
  DMATILE_ENCODING_AAPAIR, // (source, destination) for each element
  DMATILE_ENCODING_AABLK,  // (source, destination, length) for each run that is contiguous at both ends
  DMATILE_ENCODING_DMRLE,  // (source step, destination step, count) for each run of equal steps
  DMATILE_ENCODING_DMRLEC  // indices into a table of the distinct DMRLE triples
} dmatile_encoding;

// `count` pairs in arithmetic progression. The steps of a single pair do not matter.
typedef struct {
  int64_t source, destination, source_step, destination_step, count;
} dmatile_pairs;

// Builds a relation from pairs, and holds only their encoding. One thread at a time may use it.
typedef struct dmatile_inspector dmatile_inspector;

// `element` is the size of an element in bytes, from 1 to 2^20. No two pairs of a relation may have the same
// destination, since a replay writes them in any order.
dmatile_inspector *dmatile_inspector_new(dmatile_encoding encoding, size_t element, dmatile_error **error);
bool dmatile_inspector_add(dmatile_inspector *inspector, dmatile_pairs pairs, dmatile_error **error);

// The relation of the pairs so far, in the order added. The inspector is then empty, and can build another.
dmatile_relation *dmatile_inspector_finish(dmatile_inspector *inspector, dmatile_error **error);
void dmatile_inspector_free(dmatile_inspector *inspector);

// An array that is distributed over processors, as in HPF. Local arrays are row-major and unpadded.
typedef struct dmatile_layout dmatile_layout;

// `distribution` is such as "BLOCK,*" or "CYCLIC(4),BLOCK". An array has up to 7 dimensions. `grid` gives the
// processors along each dimension that is not `*`; with 0 `grid_sides`, the squarest grid is used.
dmatile_layout *dmatile_layout_new(const char *distribution, int dimensions, const int64_t *extents, int64_t processors,
                                   int grid_sides, const int64_t *grid, dmatile_error **error);
void dmatile_layout_free(dmatile_layout *layout);

// The elements of a processor's local array: 0 if it holds none. Its extents go to `extents`, unless that is NULL.
int64_t dmatile_layout_elements(const dmatile_layout *layout, int64_t processor, int64_t *extents);

// What `sender` sends to `receiver` in the assignment `to = from`, in order of source address. With `transpose`, the
// order of the dimensions is reversed.
dmatile_relation *dmatile_relation_from_layouts(const dmatile_layout *from, const dmatile_layout *to, bool transpose,
                                                int64_t sender, int64_t receiver, dmatile_encoding encoding,
                                                size_t element, dmatile_error **error);
void dmatile_relation_free(dmatile_relation *relation);

// Its pairs, the entries of its encoding, and the bytes of that encoding.
int64_t dmatile_relation_pairs(const dmatile_relation *relation);
int64_t dmatile_relation_entries(const dmatile_relation *relation);
int64_t dmatile_relation_bytes(const dmatile_relation *relation);

// Decodes the pairs, in order.
void dmatile_relation_walk(const dmatile_relation *relation, void (*visit)(dmatile_pairs pairs, void *data),
                           void *data);

// A message holds one element for each pair, in order. Arrays must hold every address, and buffers must not overlap.
void dmatile_relation_assemble(const dmatile_relation *relation, const void *source, void *message);
void dmatile_relation_disassemble(const dmatile_relation *relation, const void *message, void *destination);
void dmatile_relation_copy(const dmatile_relation *relation, const void *source, void *destination);

// All the messages of one sender, or of one receiver. Where they interleave, this is faster than a call for each.
void dmatile_relation_assemble_all(const dmatile_relation *const *relations, size_t count, const void *source,
                                   void *const *messages);
void dmatile_relation_disassemble_all(const dmatile_relation *const *relations, size_t count, void *const *messages,
                                      void *destination);

#ifdef __cplusplus
}
#endif

#endif

// The relation library beside MPI_Pack and MPI_Unpack with derived datatypes, and beside memcpy. relation.sh builds it.
// An argument keeps only the cases whose names hold that text.
#include "analysis/redistribution/cpu_timer.h"
#include "analysis/redistribution/pack_benchmark.h"
#include "scenario/routes/pair_file.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  RedistributionRequest request;
  size_t element;
  int shuffled_run; // instead of an assignment, 2^20 elements shuffled in runs of 1 up to this many
} Case;

#define ASSIGN(extents, count, source, destination, ...)                                                               \
  { .size = (extents), .processors = (count), .from = (source), .to = (destination), __VA_ARGS__ }
#define PUBLISHED(size)                                                                                                \
  {ASSIGN(size, 4, "BLOCK,*", "*,BLOCK"), 8}, {ASSIGN(size, 4, "BLOCK,*", "CYCLIC,*"), 8},                             \
      {ASSIGN(size, 4, "CYCLIC,*", "BLOCK,*"), 8}, {                                                                   \
    ASSIGN(size, 4, "*,CYCLIC", "CYCLIC,*", .transpose = true), 8                                                      \
  }

static const Case CASES[] = {
    PUBLISHED("512"),
    PUBLISHED("1024"),
    PUBLISHED("2048"),
    {ASSIGN("1024", 4, "*,BLOCK", "*,CYCLIC"), 8},
    {ASSIGN("1024", 4, "*,CYCLIC(2)", "BLOCK,*"), 8},
    {ASSIGN("1000", 4, "*,CYCLIC(3)", "*,CYCLIC(5)"), 8},
    {ASSIGN("1024", 4, "*,CYCLIC(4)", "*,CYCLIC(2)"), 4},
    {ASSIGN("777x1501", 6, "CYCLIC(2),CYCLIC(3)", "BLOCK,CYCLIC(7)"), 8},
    {ASSIGN("1000", 4, "BLOCK,*", "BLOCK,*", .transpose = true), 8},
    {ASSIGN("100", 8, "BLOCK,BLOCK,CYCLIC(2)", "*,CYCLIC,BLOCK"), 4},
    {ASSIGN("2048", 4, "*,CYCLIC(2)", "*,CYCLIC(3)"), 8},
    {ASSIGN("3000", 8, "*,BLOCK", "*,CYCLIC(2)"), 4},
    {.element = 8, .shuffled_run = 1},
    {.element = 8, .shuffled_run = 6},
};

// ---- Datatypes, as compact as a careful user would make them ----

// Items of `inner` at the given indices: contiguous, a vector or, failing those, a list of blocks.
static MPI_Datatype type_of_indices(const GArray *indices, MPI_Datatype inner) {
  g_autofree int *starts = g_new0(int, indices->len + 2), *lengths = g_new0(int, indices->len + 1);
  int blocks = 0;
  for (guint i = 0; i < indices->len; i++) {
    const int index = g_array_index(indices, int, i);
    if (blocks == 0 || index != starts[blocks - 1] + lengths[blocks - 1]) starts[blocks++] = index;
    lengths[blocks - 1]++;
  }
  bool equal = true, regular = starts[0] == 0;
  for (int i = 1; i < blocks; i++) {
    equal = equal && lengths[i] == lengths[0];
    regular = regular && starts[i] == i * starts[1];
  }
  MPI_Datatype type;
  if (regular && blocks <= 1)
    MPI_Type_contiguous(lengths[0], inner, &type);
  else if (regular && equal)
    MPI_Type_vector(blocks, lengths[0], starts[1], inner, &type);
  else if (equal)
    MPI_Type_create_indexed_block(blocks, lengths[0], starts, inner, &type);
  else
    MPI_Type_indexed(blocks, lengths, starts, inner, &type);
  return type;
}

typedef struct {
  MPI_Datatype type;
  int64_t offset; // of its first element in the array, in bytes
  int bytes;
} Message;

typedef struct {
  RelationAxis axis;
  int64_t coordinate, stride;
} Side;

static Side side_of(const RelationLayout *layout, int64_t processor, int dimension) {
  const RelationShape shape = relation_layout_shape(layout, processor);
  int64_t stride = 1;
  for (int i = layout->dimensions - 1; i > dimension; processor /= layout->axes[i--].processors)
    stride *= shape.along[i];
  return (Side){layout->axes[dimension], processor % layout->axes[dimension].processors, stride};
}

static bool holds(Side side, int64_t index) {
  return index / side.axis.block % side.axis.processors == side.coordinate;
}

// Wraps the message's type in one more dimension.
static void nest_type(Message *message, Side own, Side peer, size_t element) {
  g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(int));
  int first = -1;
  for (int global = 0, local = 0; global < own.axis.extent; local += holds(own, global++)) {
    if (!holds(own, global) || !holds(peer, global)) continue;
    if (first < 0) first = local;
    g_array_append_vals(indices, &(int){local - first}, 1);
  }
  MPI_Aint lower, extent;
  MPI_Type_get_extent(message->type, &lower, &extent);
  const MPI_Aint stride = own.stride * (MPI_Aint)element;
  if (extent != stride) MPI_Type_create_resized(message->type, 0, stride, &message->type);
  message->type = type_of_indices(indices, message->type);
  message->offset += MAX(first, 0) * stride;
}

static Message describe_message(const PackBenchmark *benchmark, MessagePhase phase, int64_t own, int64_t peer) {
  const RelationAssignment *assignment = &benchmark->redistribution->assignment;
  const GArray *rows = benchmark->redistribution->rows;
  const bool sends = phase == PHASE_ASSEMBLE;
  Message message = {.type = benchmark->element == 8 ? MPI_DOUBLE : MPI_FLOAT};
  if (rows) {
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < rows->len; i++) {
      const RelationPair pair = g_array_index(rows, PairRow, i).pair;
      g_array_append_vals(indices, &(int){(int)(sends ? pair.source : pair.destination)}, 1);
    }
    message.type = type_of_indices(indices, message.type);
  }
  for (int last = assignment->from.dimensions - 1, i = last; i >= 0; i--) {
    const Side from = side_of(&assignment->from, sends ? own : peer, i);
    const Side to = side_of(&assignment->to, sends ? peer : own, assignment->transpose ? last - i : i);
    nest_type(&message, sends ? from : to, sends ? to : from, benchmark->element);
  }
  MPI_Type_commit(&message.type);
  MPI_Type_size(message.type, &message.bytes);
  return message;
}

typedef struct {
  const PackBenchmark *benchmark;
  MessagePhase phase;
  const Message *messages;
} MpiJob;

static void run_mpi(void *context) {
  const MpiJob *job = context;
  const int64_t processors = job->benchmark->redistribution->processors;
  for (int64_t i = 0; i < processors * processors; i++) {
    const Message *message = &job->messages[i];
    char *array = job->benchmark->arrays[job->phase][i / processors] + message->offset;
    void *packed = job->benchmark->messages[job->phase][i];
    int position = 0;
    if (message->bytes == 0) continue;
    if (job->phase == PHASE_ASSEMBLE)
      MPI_Pack(array, 1, message->type, packed, message->bytes, &position, MPI_COMM_SELF);
    else
      MPI_Unpack(packed, message->bytes, &position, array, 1, message->type, MPI_COMM_SELF);
  }
}

// ---- The race ----

// Runs a job on cleared destinations or messages, and sums up what it wrote.
static char *digest_of(const PackBenchmark *benchmark, MessagePhase phase, const TimedJob *job) {
  char *written = phase == PHASE_ASSEMBLE ? benchmark->all_messages : benchmark->arrays[phase][0];
  const size_t bytes =
      phase == PHASE_ASSEMBLE ? benchmark->pairs * benchmark->element : benchmark->all_messages - written;
  memset(written, 0, bytes);
  job->run(job->context);
  return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)written, bytes);
}

enum { SINGLY = RELATION_ENCODINGS, MEMCPY = 2 * RELATION_ENCODINGS, PEER, JOBS };

static int fastest(const TimedJob jobs[], int count) {
  int best = 0;
  for (int i = 1; i < count; i++) best = jobs[i].seconds < jobs[best].seconds ? i : best;
  return best;
}

static void race_phase(const char *name, const PackBenchmark *benchmark, MessagePhase phase,
                       const Inspection inspections[]) {
  const int64_t processors = benchmark->redistribution->processors;
  g_autofree Message *messages = g_new(Message, processors * processors);
  for (int64_t i = 0; i < processors * processors; i++)
    messages[i] = describe_message(benchmark, phase, i / processors, i % processors);
  MpiJob peer = {benchmark, phase, messages};
  PackJob ours[RELATION_ENCODINGS];
  TimedJob jobs[JOBS] = {[MEMCPY] = {pack_benchmark_memcpy, ours}, [PEER] = {run_mpi, &peer}};
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    ours[encoding] = (PackJob){benchmark, phase, &inspections[encoding]};
    jobs[encoding] = (TimedJob){pack_benchmark_replay, &ours[encoding]};
    jobs[SINGLY + encoding] = (TimedJob){pack_benchmark_replay_singly, &ours[encoding]};
  }
  cpu_timer_measure(jobs, JOBS, 0.8);
  const int best = fastest(jobs, RELATION_ENCODINGS), singly = SINGLY + fastest(jobs + SINGLY, RELATION_ENCODINGS);
  g_autofree char *expected = digest_of(benchmark, phase, &jobs[PEER]),
                  *actual = digest_of(benchmark, phase, &jobs[best]);
  if (!g_str_equal(expected, actual)) g_error("%s: MPI moved other data", name);
  const double gigabytes = (double)(benchmark->pairs * benchmark->element) * 1e-9, seconds = jobs[best].seconds;
  printf("%-58s %-6s %-6s %6.1f %6.1f %6.1f %6.2f %7.2f %7.0f%%\n", name, phase == PHASE_ASSEMBLE ? "pack" : "unpack",
         relation_encoding_name(best), gigabytes / seconds, gigabytes / jobs[PEER].seconds,
         gigabytes / jobs[MEMCPY].seconds, jobs[PEER].seconds / seconds, jobs[PEER].seconds / jobs[singly].seconds,
         100 * jobs[MEMCPY].seconds / seconds);
  for (int64_t i = 0; i < processors * processors; i++) MPI_Type_free(&messages[i].type);
}

// Every other run of the source, each to a place of its own.
static Redistribution *shuffled_runs(int longest) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const int runs = (1 << 21) / (longest + 1);
  g_autofree int *places = g_new0(int, runs);
  for (int i = 0; i < runs; i++) {
    const int other = g_rand_int_range(random, 0, i + 1);
    places[i] = places[other];
    places[other] = i;
  }
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(PairRow));
  for (int64_t run = 0, source = 0; run < runs; run++, source += g_rand_int_range(random, 0, longest + 1))
    for (int i = 0, length = g_rand_int_range(random, 1, longest + 1); i < length; i++)
      g_array_append_vals(rows, &(PairRow){.pair = {source++, (int64_t)places[run] * longest + i}}, 1);
  return g_memdup2(&(Redistribution){.processors = 1, .rows = rows}, sizeof(Redistribution));
}

// `slowest` keeps the most seconds that inspecting a 2048² assignment has taken in each encoding.
static void race(const Case *test, const char *filter, double slowest[RELATION_ENCODINGS]) {
  const RedistributionRequest *request = &test->request;
  g_autofree char *name =
      test->shuffled_run ? g_strdup_printf("shuffled runs of up to %d", test->shuffled_run)
                         : g_strdup_printf("%s %s -> %s%s on %d, %zu B", request->size, request->from, request->to,
                                           request->transpose ? " T" : "", (int)request->processors, test->element);
  if (!strstr(name, filter)) return;
  g_autoptr(Redistribution) redistribution =
      test->shuffled_run ? shuffled_runs(test->shuffled_run) : redistribution_new(request, "", NULL);
  g_autoptr(PackBenchmark) benchmark = pack_benchmark_new(redistribution, test->element, NULL);
  Inspection inspections[RELATION_ENCODINGS];
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    const double start = cpu_timer_now();
    inspections[encoding] = inspection_new(benchmark, encoding);
    if (g_strcmp0(request->size, "2048") == 0) slowest[encoding] = fmax(slowest[encoding], cpu_timer_now() - start);
  }
  for (int phase = 0; phase < PHASES; phase++) race_phase(name, benchmark, phase, inspections);
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) inspection_clear(&inspections[encoding]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  MPI_Get_library_version(version, &(int){0});
  printf("%.*s\nRates are in GB/s. `singly` is the ratio to MPI with one call for each message.\n",
         (int)strcspn(version, ",\n"), version);
  printf("%-58s %-6s %-6s %6s %6s %6s %6s %7s %8s\n", "case", "phase", "best", "ours", "MPI", "memcpy", "x MPI",
         "singly", "/ memcpy");
  double slowest[RELATION_ENCODINGS] = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) race(&CASES[i], argc > 1 ? argv[1] : "", slowest);
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++)
    printf("Inspecting 2048² in %s took at most %.4f s.\n", relation_encoding_name(encoding), slowest[encoding]);
  return MPI_Finalize();
}

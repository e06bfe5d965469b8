#include "analysis/redistribution/pack_benchmark.h"

#include "base/count.h"
#include "base/mix.h"
#include "base/number.h"

#include <string.h>

enum { MOST_PROCESSORS = 1024, MOST_PAIRS = 1 << 24, CACHE_LINE = 64 };
#define MOST_BYTES (INT64_C(2) << 30)

static int64_t array_bytes(const PackBenchmark *benchmark, MessagePhase phase, int64_t processor) {
  const Holding *holding = &benchmark->holdings[processor];
  const int64_t elements = phase == PHASE_ASSEMBLE ? holding->source : holding->destination;
  return count_round_up(count_multiply(elements, (int64_t)benchmark->element), CACHE_LINE);
}

static void count_pairs(const RelationRun *run, void *pairs) { *(int64_t *)pairs += run->count; }

static void place_buffers(PackBenchmark *benchmark) {
  const int64_t processors = benchmark->redistribution->processors;
  char *next = benchmark->memory;
  for (int phase = 0; phase < PHASES; phase++) {
    benchmark->arrays[phase] = g_new(char *, processors);
    benchmark->messages[phase] = g_new(void *, processors *processors);
    for (int64_t p = 0; p < processors; next += array_bytes(benchmark, phase, p++)) benchmark->arrays[phase][p] = next;
  }
  benchmark->all_messages = next;
  for (int64_t sender = 0; sender < processors; sender++) {
    for (int64_t receiver = 0; receiver < processors; receiver++) {
      benchmark->messages[PHASE_ASSEMBLE][sender * processors + receiver] = next;
      benchmark->messages[PHASE_DISASSEMBLE][receiver * processors + sender] = next;
      int64_t pairs = 0;
      redistribution_walk(benchmark->redistribution, sender, receiver, count_pairs, &pairs);
      next += pairs * benchmark->element;
    }
  }
}

PackBenchmark *pack_benchmark_new(const Redistribution *redistribution, size_t element, GError **error) {
  g_autoptr(PackBenchmark) benchmark = g_new(PackBenchmark, 1);
  *benchmark = (PackBenchmark){redistribution, element, .holdings = redistribution_holdings(redistribution)};
  int64_t bytes = CACHE_LINE;
  for (int64_t p = 0; p < redistribution->processors; p++) {
    benchmark->pairs += benchmark->holdings[p].sent;
    for (int phase = 0; phase < PHASES; phase++) bytes = count_add(bytes, array_bytes(benchmark, phase, p));
  }
  bytes = count_add(bytes, count_multiply(benchmark->pairs, (int64_t)element));
  if (bytes > MOST_BYTES || benchmark->pairs > MOST_PAIRS || redistribution->processors > MOST_PROCESSORS) {
    error_format(error, ERROR_INPUT,
                 "this would move %s pairs in %s of arrays and messages, on %s processors; the most is 2^24 pairs in 2 "
                 "GiB, on %d processors",
                 number_brief((double)benchmark->pairs).text, number_bytes((double)bytes).text,
                 number_brief((double)redistribution->processors).text, MOST_PROCESSORS);
    return NULL;
  }
  benchmark->memory = g_aligned_alloc(1, bytes, CACHE_LINE);
  for (int64_t i = 0; i < bytes / 8; i++) ((uint64_t *)benchmark->memory)[i] = i * MIX_STEP;
  place_buffers(benchmark);
  return g_steal_pointer(&benchmark);
}

void pack_benchmark_free(PackBenchmark *benchmark) {
  if (!benchmark) return;
  for (int phase = 0; phase < PHASES; phase++) {
    g_free(benchmark->arrays[phase]);
    g_free(benchmark->messages[phase]);
  }
  g_aligned_free(benchmark->memory);
  g_free(benchmark->holdings);
  g_free(benchmark);
}

Inspection inspection_new(const PackBenchmark *benchmark, RelationEncoding encoding) {
  const int64_t processors = benchmark->redistribution->processors, count = processors * processors;
  const Inspection inspection = {count, {g_new(const Relation *, count), g_new(const Relation *, count)}};
  for (int64_t sender = 0; sender < processors; sender++)
    for (int64_t receiver = 0; receiver < processors; receiver++)
      inspection.relations[PHASE_ASSEMBLE][sender * processors + receiver] =
          inspection.relations[PHASE_DISASSEMBLE][receiver * processors + sender] =
              redistribution_inspect(benchmark->redistribution, sender, receiver, encoding, benchmark->element);
  return inspection;
}

void inspection_clear(Inspection *inspection) {
  for (int64_t i = 0; i < inspection->count; i++) relation_free((Relation *)inspection->relations[PHASE_ASSEMBLE][i]);
  for (int phase = 0; phase < PHASES; phase++) g_free(inspection->relations[phase]);
  *inspection = (Inspection){0};
}

void pack_benchmark_replay(void *context) {
  const PackJob *job = context;
  const PackBenchmark *benchmark = job->benchmark;
  const int64_t processors = benchmark->redistribution->processors;
  for (int64_t p = 0; p < processors; p++) {
    const Relation *const *relations = job->inspection->relations[job->phase] + p * processors;
    void *const *messages = benchmark->messages[job->phase] + p * processors;
    char *array = benchmark->arrays[job->phase][p];
    if (job->phase == PHASE_ASSEMBLE)
      relation_assemble_all(relations, processors, array, messages);
    else
      relation_disassemble_all(relations, processors, messages, array);
  }
}

void pack_benchmark_replay_singly(void *context) {
  const PackJob *job = context;
  const PackBenchmark *benchmark = job->benchmark;
  for (int64_t i = 0; i < job->inspection->count; i++) {
    const Relation *relation = job->inspection->relations[job->phase][i];
    char *array = benchmark->arrays[job->phase][i / benchmark->redistribution->processors];
    if (job->phase == PHASE_ASSEMBLE)
      relation_assemble(relation, array, benchmark->messages[job->phase][i]);
    else
      relation_disassemble(relation, benchmark->messages[job->phase][i], array);
  }
}

// Makes one memcpy for each processor, of its whole array. A file of pairs may read an element twice, and then more
// copies are needed.
void pack_benchmark_memcpy(void *context) {
  const PackJob *job = context;
  const PackBenchmark *benchmark = job->benchmark;
  const int64_t processors = benchmark->redistribution->processors,
                bytes = benchmark->pairs * (int64_t)benchmark->element;
  for (int64_t done = 0, p = 0; done < bytes; p = (p + 1) % processors) {
    const int64_t length = MIN(array_bytes(benchmark, job->phase, p), bytes - done);
    char *array = benchmark->arrays[job->phase][p], *message = benchmark->all_messages + done;
    memcpy(job->phase == PHASE_ASSEMBLE ? message : array, job->phase == PHASE_ASSEMBLE ? array : message, length);
    done += length;
  }
}

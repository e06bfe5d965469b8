#include "analysis/redistribution/rehearsal.h"

#include "base/count.h"
#include "base/mix.h"
#include "base/number.h"

#include <string.h>

enum { MOST_PROCESSORS = 1024, MOST_PAIRS = 1 << 24, CACHE_LINE = 64 };
#define MOST_BYTES (INT64_C(2) << 30)

static int64_t array_bytes(const Rehearsal *rehearsal, MessagePhase phase, int64_t processor) {
  const Holding *holding = &rehearsal->holdings[processor];
  const int64_t elements = phase == PHASE_ASSEMBLE ? holding->source : holding->destination;
  return count_round_up(count_multiply(elements, (int64_t)rehearsal->element), CACHE_LINE);
}

static void count_pairs(const RelationRun *run, void *pairs) { *(int64_t *)pairs += run->count; }

static void place_buffers(Rehearsal *rehearsal) {
  const int64_t processors = rehearsal->redistribution->processors;
  char *next = rehearsal->memory;
  for (int phase = 0; phase < PHASES; phase++) {
    rehearsal->arrays[phase] = g_new(char *, processors);
    rehearsal->messages[phase] = g_new(void *, processors *processors);
    for (int64_t p = 0; p < processors; next += array_bytes(rehearsal, phase, p++)) rehearsal->arrays[phase][p] = next;
  }
  rehearsal->all_messages = next;
  for (int64_t sender = 0; sender < processors; sender++) {
    for (int64_t receiver = 0; receiver < processors; receiver++) {
      rehearsal->messages[PHASE_ASSEMBLE][sender * processors + receiver] = next;
      rehearsal->messages[PHASE_DISASSEMBLE][receiver * processors + sender] = next;
      int64_t pairs = 0;
      redistribution_walk(rehearsal->redistribution, sender, receiver, count_pairs, &pairs);
      next += pairs * rehearsal->element;
    }
  }
}

Rehearsal *rehearsal_new(const Redistribution *redistribution, size_t element, GError **error) {
  g_autoptr(Rehearsal) rehearsal = g_new(Rehearsal, 1);
  *rehearsal = (Rehearsal){redistribution, element, .holdings = redistribution_holdings(redistribution)};
  int64_t bytes = CACHE_LINE;
  for (int64_t p = 0; p < redistribution->processors; p++) {
    rehearsal->pairs += rehearsal->holdings[p].sent;
    for (int phase = 0; phase < PHASES; phase++) bytes = count_add(bytes, array_bytes(rehearsal, phase, p));
  }
  bytes = count_add(bytes, count_multiply(rehearsal->pairs, (int64_t)element));
  if (bytes > MOST_BYTES || rehearsal->pairs > MOST_PAIRS || redistribution->processors > MOST_PROCESSORS) {
    error_format(error, ERROR_INPUT,
                 "this would move %s pairs in %s of arrays and messages; the most is 2^24 pairs in 2 GiB, on %d "
                 "processors",
                 number_brief((double)rehearsal->pairs).text, number_bytes((double)bytes).text, MOST_PROCESSORS);
    return NULL;
  }
  rehearsal->memory = g_aligned_alloc(1, bytes, CACHE_LINE);
  for (int64_t i = 0; i < bytes / 8; i++) ((uint64_t *)rehearsal->memory)[i] = i * MIX_STEP;
  place_buffers(rehearsal);
  return g_steal_pointer(&rehearsal);
}

void rehearsal_free(Rehearsal *rehearsal) {
  if (!rehearsal) return;
  for (int phase = 0; phase < PHASES; phase++) {
    g_free(rehearsal->arrays[phase]);
    g_free(rehearsal->messages[phase]);
  }
  g_aligned_free(rehearsal->memory);
  g_free(rehearsal->holdings);
  g_free(rehearsal);
}

Inspection inspection_new(const Rehearsal *rehearsal, RelationEncoding encoding) {
  const int64_t processors = rehearsal->redistribution->processors, count = processors * processors;
  const Inspection inspection = {count, {g_new(const Relation *, count), g_new(const Relation *, count)}};
  for (int64_t sender = 0; sender < processors; sender++)
    for (int64_t receiver = 0; receiver < processors; receiver++)
      inspection.relations[PHASE_ASSEMBLE][sender * processors + receiver] =
          inspection.relations[PHASE_DISASSEMBLE][receiver * processors + sender] =
              redistribution_inspect(rehearsal->redistribution, sender, receiver, encoding, rehearsal->element);
  return inspection;
}

void inspection_clear(Inspection *inspection) {
  for (int64_t i = 0; i < inspection->count; i++) relation_free((Relation *)inspection->relations[PHASE_ASSEMBLE][i]);
  for (int phase = 0; phase < PHASES; phase++) g_free(inspection->relations[phase]);
  *inspection = (Inspection){0};
}

void rehearsal_replay(void *context) {
  const RehearsalJob *job = context;
  const Rehearsal *rehearsal = job->rehearsal;
  const int64_t processors = rehearsal->redistribution->processors;
  for (int64_t p = 0; p < processors; p++) {
    const Relation *const *relations = job->inspection->relations[job->phase] + p * processors;
    void *const *messages = rehearsal->messages[job->phase] + p * processors;
    char *array = rehearsal->arrays[job->phase][p];
    if (job->phase == PHASE_ASSEMBLE)
      relation_assemble_all(relations, processors, array, messages);
    else
      relation_disassemble_all(relations, processors, messages, array);
  }
}

void rehearsal_replay_singly(void *context) {
  const RehearsalJob *job = context;
  const Rehearsal *rehearsal = job->rehearsal;
  for (int64_t i = 0; i < job->inspection->count; i++) {
    const Relation *relation = job->inspection->relations[job->phase][i];
    char *array = rehearsal->arrays[job->phase][i / rehearsal->redistribution->processors];
    if (job->phase == PHASE_ASSEMBLE)
      relation_assemble(relation, array, rehearsal->messages[job->phase][i]);
    else
      relation_disassemble(relation, rehearsal->messages[job->phase][i], array);
  }
}

// One call for each processor, as long as its array is. A file may read an element twice, and then it takes more.
void rehearsal_memcpy(void *context) {
  const RehearsalJob *job = context;
  const Rehearsal *rehearsal = job->rehearsal;
  const int64_t processors = rehearsal->redistribution->processors,
                bytes = rehearsal->pairs * (int64_t)rehearsal->element;
  for (int64_t done = 0, p = 0; done < bytes; p = (p + 1) % processors) {
    const int64_t length = MIN(array_bytes(rehearsal, job->phase, p), bytes - done);
    char *array = rehearsal->arrays[job->phase][p], *message = rehearsal->all_messages + done;
    memcpy(job->phase == PHASE_ASSEMBLE ? message : array, job->phase == PHASE_ASSEMBLE ? array : message, length);
    done += length;
  }
}

// The library against pairs and arrays worked out one element at a time.
#include "relation/relation.h"

#include <check.h>
#include <glib.h>
#include <string.h>

static const RelationShape no_grid = {0};

static void append_run(const RelationRun *run, void *pairs) {
  for (int64_t i = 0; i < run->count; i++) {
    const RelationPair pair = {run->first.source + i * run->step.source,
                               run->first.destination + i * run->step.destination};
    g_array_append_val((GArray *)pairs, pair);
  }
}

static void *random_bytes(GRand *random, size_t count) {
  guint8 *bytes = g_malloc(count + 1);
  for (size_t i = 0; i < count; i++) bytes[i] = (guint8)g_rand_int(random);
  return bytes;
}

static void assert_same(const void *actual, const void *expected, size_t bytes) {
  ck_assert(bytes == 0 || memcmp(actual, expected, bytes) == 0);
}

// The definitions of the encodings, applied to the pairs one by one.
static void count_by_definition(const GArray *list, int64_t entries[RELATION_ENCODINGS], int64_t *table_entries) {
  const RelationPair *pairs = (const RelationPair *)list->data;
  g_autoptr(GHashTable) table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  int64_t blocks = 0, triples = 0;
  for (guint i = 0; i < list->len; i++)
    blocks +=
        i == 0 || pairs[i].source != pairs[i - 1].source + 1 || pairs[i].destination != pairs[i - 1].destination + 1;
  for (guint i = 0, count; i < list->len; i += count, triples++) {
    const long source = pairs[i].source - (i ? pairs[i - 1].source : 0);
    const long destination = pairs[i].destination - (i ? pairs[i - 1].destination : 0);
    count = 1;
    while (i > 0 && i + count < list->len && pairs[i + count].source - pairs[i + count - 1].source == source &&
           pairs[i + count].destination - pairs[i + count - 1].destination == destination)
      count++;
    g_hash_table_add(table, g_strdup_printf("%ld %ld %u", source, destination, count));
  }
  memcpy(entries, (int64_t[]){list->len, blocks, triples, triples}, RELATION_ENCODINGS * sizeof *entries);
  *table_entries = g_hash_table_size(table);
}

static void assert_holds(const Relation *relation, RelationEncoding encoding, const GArray *expected) {
  g_autoptr(GArray) decoded = g_array_new(FALSE, FALSE, sizeof(RelationPair));
  relation_walk(relation, append_run, decoded);
  ck_assert_uint_eq(decoded->len, expected->len);
  assert_same(decoded->data, expected->data, expected->len * sizeof(RelationPair));
  int64_t entries[RELATION_ENCODINGS], table_entries;
  count_by_definition(expected, entries, &table_entries);
  ck_assert_int_eq(relation_size(relation).entries, entries[encoding]);
  ck_assert_int_eq(relation_size(relation).table_entries, encoding == RELATION_DMRLEC ? table_entries : 0);
}

// All messages into and out of one pair of arrays of `elements` each: singly, together and with no message between.
static void assert_moves(GRand *random, const Relation *const relations[], GArray *const lists[], size_t count,
                         int64_t elements, size_t element) {
  const size_t bytes = elements * element;
  g_autofree char *source = random_bytes(random, bytes), *expected = random_bytes(random, bytes);
  g_autofree char *singly = g_memdup2(expected, bytes + 1), *together = g_memdup2(expected, bytes + 1);
  g_autofree char *direct = g_memdup2(expected, bytes + 1);
  g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < count; i++) g_ptr_array_add(messages, g_malloc0(lists[i]->len * element));
  relation_assemble_all(relations, count, source, messages->pdata);
  for (size_t i = 0; i < count; i++) {
    g_autofree char *wanted = g_malloc(lists[i]->len * element), *message = g_malloc0(lists[i]->len * element);
    for (guint n = 0; n < lists[i]->len; n++) {
      const RelationPair pair = g_array_index(lists[i], RelationPair, n);
      memcpy(wanted + n * element, source + pair.source * element, element);
      memcpy(expected + pair.destination * element, source + pair.source * element, element);
    }
    relation_assemble(relations[i], source, message);
    assert_same(message, wanted, lists[i]->len * element);
    assert_same(messages->pdata[i], wanted, lists[i]->len * element);
    relation_disassemble(relations[i], message, singly);
    relation_copy(relations[i], source, direct);
  }
  relation_disassemble_all(relations, count, messages->pdata, together);
  assert_same(singly, expected, bytes);
  assert_same(together, expected, bytes);
  assert_same(direct, expected, bytes);
}

static size_t random_element(GRand *random) {
  static const size_t sizes[] = {8, 8, 4, 4, 1, 2, 3, 12, 16, 40, 72};
  return sizes[g_rand_int_range(random, 0, G_N_ELEMENTS(sizes))];
}

// ---- Assignments ----

enum { MOST_PROCESSORS = 8 };

// Deals out the elements in row-major order, so each one's local address is how many its owner has had before.
static void deal(const RelationLayout *layout, int64_t elements, int64_t owners[], int64_t addresses[]) {
  int64_t held[MOST_PROCESSORS] = {0};
  for (int64_t n = 0; n < elements; n++) {
    int64_t owner = 0, weight = 1, rest = n;
    for (int d = layout->dimensions - 1; d >= 0; d--) {
      const RelationAxis axis = layout->axes[d];
      owner += rest % axis.extent / axis.block % axis.processors * weight;
      weight *= axis.processors;
      rest /= axis.extent;
    }
    owners[n] = owner;
    addresses[n] = held[owner]++;
  }
  for (int p = 0; p < MOST_PROCESSORS; p++) ck_assert_int_eq(relation_layout_elements(layout, p), held[p]);
}

static int64_t transposed(const RelationLayout *layout, int64_t n) {
  int64_t index = 0;
  for (int d = layout->dimensions - 1; d >= 0; n /= layout->axes[d--].extent)
    index = index * layout->axes[d].extent + n % layout->axes[d].extent;
  return index;
}

static RelationLayout random_layout(GRand *random, RelationShape size, int64_t processors) {
  static const char *const formats[] = {"*",         "*",         "BLOCK",     "BLOCK",     "CYCLIC",
                                        "CYCLIC(2)", "CYCLIC(3)", "CYCLIC(5)", "CYCLIC(19)"};
  g_autoptr(GString) text = g_string_new(NULL);
  for (int d = 0; d < size.count; d++)
    g_string_append_printf(text, "%s%s", d ? "," : "", formats[g_rand_int_range(random, 0, G_N_ELEMENTS(formats))]);
  RelationLayout layout;
  ck_assert(relation_layout_parse(&layout, text->str, size, processors, no_grid, NULL));
  return layout;
}

static RelationAssignment random_assignment(GRand *random, int64_t *elements) {
  static const int longest[] = {0, 12000, 150, 24};
  RelationAssignment assignment = {.transpose = g_rand_boolean(random)};
  RelationShape size = {.count = g_rand_boolean(random) ? 2 : g_rand_int_range(random, 1, 4)}, to_size = size;
  *elements = 1;
  for (int d = 0; d < size.count; d++) {
    *elements *= size.along[d] = g_rand_int_range(random, 1, longest[size.count]);
    to_size.along[assignment.transpose ? size.count - 1 - d : d] = size.along[d];
  }
  const int64_t processors = g_rand_int_range(random, 1, MOST_PROCESSORS + 1);
  assignment.from = random_layout(random, size, processors);
  assignment.to = random_layout(random, to_size, processors);
  return assignment;
}

static void assert_receiver(GRand *random, const RelationAssignment *assignment, int64_t receiver, GArray *lists[],
                            int64_t elements) {
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    const size_t element = random_element(random);
    Relation *relations[MOST_PROCESSORS];
    for (int sender = 0; sender < MOST_PROCESSORS; sender++) {
      relations[sender] = relation_from_assignment(assignment, sender, receiver, encoding, element);
      assert_holds(relations[sender], encoding, lists[sender]);
      RelationSize sizes[RELATION_ENCODINGS];
      ck_assert(relation_assignment_sizes(assignment, sender, receiver, sizes));
      ck_assert_int_eq(sizes[encoding].bytes, relation_size(relations[sender]).bytes);
    }
    assert_moves(random, (const Relation **)relations, lists, MOST_PROCESSORS, elements, element);
    for (int sender = 0; sender < MOST_PROCESSORS; sender++) relation_free(relations[sender]);
  }
}

START_TEST(random_assignments_match_the_elements_dealt_one_by_one) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 150; trial++) {
    int64_t elements;
    const RelationAssignment assignment = random_assignment(random, &elements);
    g_autofree int64_t *senders = g_new(int64_t, elements), *sources = g_new(int64_t, elements);
    g_autofree int64_t *receivers = g_new(int64_t, elements), *destinations = g_new(int64_t, elements);
    deal(&assignment.from, elements, senders, sources);
    deal(&assignment.to, elements, receivers, destinations);
    for (int64_t receiver = 0; receiver < relation_layout_processors(&assignment.to); receiver++) {
      GArray *lists[MOST_PROCESSORS];
      for (int p = 0; p < MOST_PROCESSORS; p++) lists[p] = g_array_new(FALSE, FALSE, sizeof(RelationPair));
      int64_t span = 1;
      for (int64_t n = 0; n < elements; n++) {
        const int64_t m = assignment.transpose ? transposed(&assignment.from, n) : n;
        if (receivers[m] != receiver) continue;
        g_array_append_vals(lists[senders[n]], &(RelationPair){sources[n], destinations[m]}, 1);
        span = MAX(span, MAX(sources[n], destinations[m]) + 1);
      }
      assert_receiver(random, &assignment, receiver, lists, span);
      for (int p = 0; p < MOST_PROCESSORS; p++) g_array_unref(lists[p]);
    }
  }
}
END_TEST

// ---- Lists of pairs ----

// Runs with small steps of either sign, and now and then a stretch repeated further on. No destination comes twice.
static GArray *random_pairs(GRand *random, int64_t elements) {
  GArray *pairs = g_array_new(FALSE, FALSE, sizeof(RelationPair));
  g_autofree bool *written = g_new0(bool, elements);
  const int runs = g_rand_int_range(random, 0, 400), reach = g_rand_boolean(random) ? 4 : (int)elements;
  const int period = g_rand_int_range(random, 1, 6), seed = (int)g_rand_int(random),
            shift = g_rand_int_range(random, 1, 40);
  g_autoptr(GRand) pattern = g_rand_new_with_seed(seed);
  for (int i = 0; i < runs; i++) {
    if (seed % 2 && i % period == 0) g_rand_set_seed(pattern, seed);
    RelationPair pair = {g_rand_int_range(pattern, 0, reach) + i / period * shift,
                         g_rand_int_range(pattern, 0, reach) + i / period * shift};
    const RelationPair step = {g_rand_int_range(pattern, -1, 3), g_rand_int_range(pattern, -1, 3)};
    for (int left = g_rand_int_range(pattern, 1, 9); left > 0; left--) {
      if (MIN(pair.source, pair.destination) < 0 || MAX(pair.source, pair.destination) >= elements) break;
      if (!written[pair.destination]) g_array_append_val(pairs, pair);
      written[pair.destination] = true;
      pair = (RelationPair){pair.source + step.source, pair.destination + step.destination};
    }
  }
  return pairs;
}

static void assert_pairs(GRand *random, GArray *pairs, int64_t elements) {
  for (int encoding = 0; encoding < RELATION_ENCODINGS; encoding++) {
    const size_t element = random_element(random);
    RelationInspector *inspector = relation_inspector_new(encoding);
    for (guint p = 0; p < pairs->len; p++)
      relation_inspector_add(&(RelationRun){.first = g_array_index(pairs, RelationPair, p), .count = 1}, inspector);
    Relation *relation = relation_inspector_finish(inspector, element);
    assert_holds(relation, encoding, pairs);
    assert_moves(random, (const Relation *[]){relation}, &pairs, 1, elements, element);
    relation_free(relation);
  }
}

START_TEST(random_pairs_survive_every_encoding) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int trial = 0; trial < 150; trial++) {
    g_autoptr(GArray) pairs = random_pairs(random, 4000);
    assert_pairs(random, pairs, 4000);
  }
}
END_TEST

START_TEST(a_step_may_equal_the_first_addresses) {
  // The triples are (5,7,1), (1,1,2), (5,7,1): a table of two, whose only other step is contiguous.
  const RelationPair list[] = {{5, 7}, {6, 8}, {7, 9}, {12, 16}};
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(GArray) pairs = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(RelationPair)), list, 4);
  assert_pairs(random, pairs, 17);
}
END_TEST

START_TEST(sizes_of_a_block_of_rows_sent_to_a_block_of_columns) {
  // 16² on 4: sender 1 has 4 rows of 16 and sends 4 rows of 4 to receiver 2. That is 16 pairs in 4 blocks. The triples
  // are the start, then (1,1,3) four times with three jumps (13,1,1) between: 8, of 3 kinds, so 2 bits for each index.
  RelationAssignment assignment = {0};
  ck_assert(relation_layout_parse(&assignment.from, "BLOCK,*", (RelationShape){1, {16}}, 4, no_grid, NULL));
  ck_assert(relation_layout_parse(&assignment.to, "*,BLOCK", (RelationShape){1, {16}}, 4, no_grid, NULL));
  const int64_t bytes[RELATION_ENCODINGS] = {16 * 16, 4 * 24, 8 * 24, 3 * 24 + 8 * 2 / 8};
  Relation *relation = relation_from_assignment(&assignment, 1, 2, _i, 8);
  ck_assert_int_eq(relation_size(relation).bytes, bytes[_i]);
  relation_free(relation);
}
END_TEST

START_TEST(indices_take_as_few_bits_as_the_table_needs) {
  const int64_t tables[] = {1, 2, 3, 4, 5, 256, 257}, bits[] = {0, 1, 2, 2, 3, 8, 9};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) ck_assert_int_eq(relation_index_bits(tables[i]), bits[i]);
}
END_TEST

// ---- Distributions ----

static const struct {
  const char *text;
  int64_t processors;
  RelationShape grid;
  RelationAxis axes[2];
} layouts[] = {
    {"BLOCK,*", 4, {0}, {{10, 3, 4}, {10, 10, 1}}},
    {" ( * , cyclic ( 03 ) ) ", 4, {0}, {{10, 10, 1}, {10, 3, 4}}},
    {"Block(5),CYCLIC", 12, {0}, {{10, 5, 4}, {10, 1, 3}}},
    {"BLOCK,BLOCK", 12, {2, {2, 6}}, {{10, 5, 2}, {10, 2, 6}}},
    {"*,BLOCK", 4, {2, {2, 2}}, {{10, 10, 1}, {10, 3, 4}}},
    {"*,*", 4, {0}, {{10, 10, 1}, {10, 10, 1}}},
};

START_TEST(distributions_are_read) {
  RelationLayout layout;
  ck_assert(relation_layout_parse(&layout, layouts[_i].text, (RelationShape){1, {10}}, layouts[_i].processors,
                                  layouts[_i].grid, NULL));
  ck_assert_int_eq(layout.dimensions, 2);
  ck_assert_mem_eq(layout.axes, layouts[_i].axes, sizeof layouts[_i].axes);
}
END_TEST

static const struct {
  const char *text, *message;
  RelationShape size, grid;
} refusals[] = {
    {"BLOK,*", "expected BLOCK, CYCLIC, CYCLIC(k) or * at 'BLOK,*'", {1, {10}}},
    {"BLOCK,", "expected BLOCK, CYCLIC, CYCLIC(k) or * at the end", {1, {10}}},
    {"BLOCK *", "expected ',' at '*'", {1, {10}}},
    {"(BLOCK,*", "expected ',' or ')' at the end", {1, {10}}},
    {"CYCLIC(0)", "expected a block size from 1 to 2^48 at '0)'", {1, {10}}},
    {"CYCLIC(99999999999999999999)", "expected a block size", {1, {10}}},
    {"CYCLIC(2.5)", "expected ')' at '.5)'", {1, {10}}},
    {"BLOCK(2)", "BLOCK(2) on 4 processors does not cover 10 elements", {1, {10}}},
    {"*,*,*,*,*,*,*,*", "at most 7 dimensions", {1, {10}}},
    {"BLOCK", "the array has 2 dimensions, but the distribution has 1", {2, {10, 10}}},
    {"BLOCK,*", "from 1 to 2^48 elements", {1, {INT64_C(1) << 40}}},
    {"BLOCK,BLOCK", "do not multiply to the 4 processors", {1, {10}}, {2, {2, 3}}},
    {"BLOCK,BLOCK", "2 dimensions are distributed, but the grid has 1", {1, {10}}, {1, {4}}},
};

START_TEST(bad_distributions_are_refused) {
  RelationLayout layout;
  RelationError error;
  ck_assert(!relation_layout_parse(&layout, refusals[_i].text, refusals[_i].size, 4, refusals[_i].grid, &error));
  ck_assert_msg(strstr(error.message, refusals[_i].message), "%s", error.message);
}
END_TEST

Suite *relation_suite(void) {
  Suite *suite = suite_create("relation");
  TCase *tests = tcase_create("relation");
  tcase_add_test(tests, random_assignments_match_the_elements_dealt_one_by_one);
  tcase_add_test(tests, random_pairs_survive_every_encoding);
  tcase_add_test(tests, a_step_may_equal_the_first_addresses);
  tcase_add_loop_test(tests, sizes_of_a_block_of_rows_sent_to_a_block_of_columns, 0, RELATION_ENCODINGS);
  tcase_add_test(tests, indices_take_as_few_bits_as_the_table_needs);
  tcase_add_loop_test(tests, distributions_are_read, 0, G_N_ELEMENTS(layouts));
  tcase_add_loop_test(tests, bad_distributions_are_refused, 0, G_N_ELEMENTS(refusals));
  suite_add_tcase(suite, tests);
  return suite;
}

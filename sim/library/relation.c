// The public functions for address relations. They check the arguments, which sim/relation takes on trust.
#include "relation/relation.h"
#include "library/public_error.h"
#include "scenario/routes/redistribution.h"

#include <inttypes.h>

G_STATIC_ASSERT((int)DMATILE_ENCODING_AAPAIR == RELATION_AAPAIR && (int)DMATILE_ENCODING_AABLK == RELATION_AABLK &&
                (int)DMATILE_ENCODING_DMRLE == RELATION_DMRLE && (int)DMATILE_ENCODING_DMRLEC == RELATION_DMRLEC);

struct dmatile_inspector {
  RelationEncoding encoding;
  size_t element;
  RelationInspector *pairs; // NULL if memory has run out
};

struct dmatile_layout {
  RelationLayout layout;
};

static bool check_format(dmatile_encoding encoding, size_t element, dmatile_error **error) {
  if ((unsigned)encoding >= RELATION_ENCODINGS) return refuse_argument(error, "%d is not an encoding", (int)encoding);
  return (element >= 1 && element <= REDISTRIBUTION_LARGEST_ELEMENT) ||
         refuse_argument(error, "an element has from 1 to %d bytes, not %zu", REDISTRIBUTION_LARGEST_ELEMENT, element);
}

static Relation *check_allocated(Relation *relation, dmatile_error **error) {
  if (relation == NULL) public_error_set(error, DMATILE_ERROR_FAILURE, "out of memory for an address relation");
  return relation;
}

dmatile_inspector *dmatile_inspector_new(dmatile_encoding encoding, size_t element, dmatile_error **error) {
  if (!check_format(encoding, element, error)) return NULL;
  dmatile_inspector *inspector = g_new(dmatile_inspector, 1);
  *inspector = (dmatile_inspector){.encoding = (RelationEncoding)encoding, .element = element};
  inspector->pairs = relation_inspector_new(inspector->encoding);
  return inspector;
}

static bool is_address(int64_t address) { return address >= 0 && address < RELATION_MAX_ELEMENTS; }

static bool are_addresses(int64_t first, int64_t step, int64_t count) {
  int64_t last;
  return is_address(first) && !__builtin_mul_overflow(step, count - 1, &last) &&
         !__builtin_add_overflow(first, last, &last) && is_address(last);
}

bool dmatile_inspector_add(dmatile_inspector *inspector, dmatile_pairs pairs, dmatile_error **error) {
  if (!require_argument(inspector, error)) return false;
  if (pairs.count == 0) return true;
  if (pairs.count < 0 || pairs.count > RELATION_MAX_ELEMENTS)
    return refuse_argument(error, "a count of pairs is from 0 to 2^48, not %" PRId64, pairs.count);
  if (!are_addresses(pairs.source, pairs.source_step, pairs.count) ||
      !are_addresses(pairs.destination, pairs.destination_step, pairs.count))
    return refuse_argument(error, "every address must be from 0 to less than 2^48");
  const RelationRun run = {{pairs.source, pairs.destination}, {pairs.source_step, pairs.destination_step}, pairs.count};
  relation_inspector_add(&run, inspector->pairs);
  return true;
}

dmatile_relation *dmatile_inspector_finish(dmatile_inspector *inspector, dmatile_error **error) {
  if (!require_argument(inspector, error)) return NULL;
  Relation *relation = relation_inspector_finish(inspector->pairs, inspector->element);
  inspector->pairs = relation_inspector_new(inspector->encoding);
  return check_allocated(relation, error);
}

void dmatile_inspector_free(dmatile_inspector *inspector) {
  if (inspector != NULL) relation_inspector_free(inspector->pairs);
  g_free(inspector);
}

static bool read_shape(const char *name, int count, const int64_t *sides, RelationShape *shape, dmatile_error **error) {
  if (count < 0 || count > RELATION_MAX_DIMENSIONS)
    return refuse_argument(error, "`%s` has up to %d entries, not %d", name, RELATION_MAX_DIMENSIONS, count);
  if (count > 0 && sides == NULL) return refuse_argument(error, "the argument `%s` is NULL", name);
  *shape = (RelationShape){.count = count};
  for (int i = 0; i < count; i++) shape->along[i] = sides[i];
  return true;
}

dmatile_layout *dmatile_layout_new(const char *distribution, int dimensions, const int64_t *extents, int64_t processors,
                                   int grid_sides, const int64_t *grid, dmatile_error **error) {
  RelationShape size, sides;
  if (!require_argument(distribution, error) || !read_shape("extents", dimensions, extents, &size, error) ||
      !read_shape("grid", grid_sides, grid, &sides, error))
    return NULL;
  dmatile_layout parsed;
  RelationError fault;
  if (!relation_layout_parse(&parsed.layout, distribution, size, processors, sides, &fault))
    public_error_set(error, DMATILE_ERROR_INPUT, "%s", fault.message);
  else if (parsed.layout.dimensions != dimensions) // the parser lets one extent stand for all
    public_error_set(error, DMATILE_ERROR_INPUT, "the array has %d dimensions, but the distribution has %d", dimensions,
                     parsed.layout.dimensions);
  else
    return g_memdup2(&parsed, sizeof parsed);
  return NULL;
}

void dmatile_layout_free(dmatile_layout *layout) { g_free(layout); }

int64_t dmatile_layout_elements(const dmatile_layout *layout, int64_t processor, int64_t *extents) {
  const RelationShape shape = processor >= 0 ? relation_layout_shape(&layout->layout, processor) : (RelationShape){0};
  for (int i = 0; extents != NULL && i < layout->layout.dimensions; i++) extents[i] = shape.along[i];
  return processor >= 0 ? relation_layout_elements(&layout->layout, processor) : 0;
}

static bool have_one_shape(const RelationAssignment *assignment) {
  const int dimensions = assignment->from.dimensions;
  if (assignment->to.dimensions != dimensions) return false;
  for (int i = 0; i < dimensions; i++)
    if (assignment->from.axes[i].extent != assignment->to.axes[assignment->transpose ? dimensions - 1 - i : i].extent)
      return false;
  return true;
}

static bool check_message(const RelationAssignment *assignment, int64_t sender, int64_t receiver,
                          dmatile_error **error) {
  if (sender < 0 || receiver < 0) return refuse_argument(error, "processors are numbered from 0");
  return have_one_shape(assignment) || refuse_argument(error, "the two arrays differ in shape");
}

dmatile_relation *dmatile_relation_from_layouts(const dmatile_layout *from, const dmatile_layout *to, bool transpose,
                                                int64_t sender, int64_t receiver, dmatile_encoding encoding,
                                                size_t element, dmatile_error **error) {
  if (!require_argument(from, error) || !require_argument(to, error) || !check_format(encoding, element, error))
    return NULL;
  const RelationAssignment assignment = {from->layout, to->layout, transpose};
  if (!check_message(&assignment, sender, receiver, error)) return NULL;
  return check_allocated(relation_from_assignment(&assignment, sender, receiver, (RelationEncoding)encoding, element),
                         error);
}

void dmatile_relation_free(dmatile_relation *relation) { relation_free(relation); }

int64_t dmatile_relation_pairs(const dmatile_relation *relation) { return relation_size(relation).pairs; }

int64_t dmatile_relation_entries(const dmatile_relation *relation) { return relation_size(relation).entries; }

int64_t dmatile_relation_bytes(const dmatile_relation *relation) { return relation_size(relation).bytes; }

typedef struct {
  void (*visit)(dmatile_pairs pairs, void *data);
  void *data;
} Visitor;

static void visit_run(const RelationRun *run, void *context) {
  const Visitor *visitor = context;
  visitor->visit(
      (dmatile_pairs){run->first.source, run->first.destination, run->step.source, run->step.destination, run->count},
      visitor->data);
}

void dmatile_relation_walk(const dmatile_relation *relation, void (*visit)(dmatile_pairs pairs, void *data),
                           void *data) {
  relation_walk(relation, visit_run, &(Visitor){visit, data});
}

void dmatile_relation_assemble(const dmatile_relation *relation, const void *source, void *message) {
  relation_assemble(relation, source, message);
}

void dmatile_relation_disassemble(const dmatile_relation *relation, const void *message, void *destination) {
  relation_disassemble(relation, message, destination);
}

void dmatile_relation_copy(const dmatile_relation *relation, const void *source, void *destination) {
  relation_copy(relation, source, destination);
}

void dmatile_relation_assemble_all(const dmatile_relation *const *relations, size_t count, const void *source,
                                   void *const *messages) {
  relation_assemble_all(relations, count, source, messages);
}

void dmatile_relation_disassemble_all(const dmatile_relation *const *relations, size_t count, void *const *messages,
                                      void *destination) {
  relation_disassemble_all(relations, count, messages, destination);
}

#include "compiler/import/loop_header.h"

#include "compiler/import/affine.h"
#include "scenario/c_names.h"

#include <string.h>

enum { START, CONDITION = 2, INCREMENT };

const char *loop_header_counter(const json_t *node) {
  const json_t *start = syntax_child(node, START), *first = syntax_child(start, 0);
  if (syntax_is(start, "DeclStmt"))
    return syntax_children(start) == 1 && *syntax_text(first, "init") != '\0' ? syntax_text(first, "id") : "";
  return syntax_is_operator(start, "=") ? syntax_variable(first) : "";
}

static bool read_step(const Reader *reader, const json_t *node, const char *id, int64_t *step, GError **error) {
  const json_t *increment = syntax_strip(syntax_child(node, INCREMENT)), *amount = syntax_child(increment, 1);
  const char *sign = syntax_text(increment, "opcode");
  bool is_step = strcmp(syntax_variable(syntax_child(increment, 0)), id) == 0;
  if (is_step && strcmp(sign, "=") == 0) {
    const json_t *sum = syntax_strip(amount);
    sign = syntax_text(sum, "opcode");
    amount = syntax_child(sum, 1);
    is_step = amount != NULL && strcmp(syntax_variable(syntax_child(sum, 0)), id) == 0;
  }
  Linear size = {.constant = 1};
  is_step = is_step && (*sign == '+' || *sign == '-') && (amount != NULL || sign[1] == *sign) &&
            (amount == NULL || affine_read(reader, amount, "", &size, NULL));
  *step = *sign == '-' ? -size.constant : size.constant;
  return (is_step && linear_is_constant(&size) && *step != 0) ||
         reader_refuse(reader, node, error, "the loop must add a constant to its counter, as with i++ or i -= 2");
}

// The counter's last value, if the step were 1 or -1.
static bool read_limit(const Reader *reader, const json_t *node, const char *id, const Linear *start, int64_t step,
                       Linear *limit, GError **error) {
  const json_t *condition = syntax_strip(syntax_child(node, CONDITION));
  const char *sign = syntax_text(condition, "opcode");
  const int side = strcmp(syntax_variable(syntax_child(condition, 0)), id) != 0;
  const char *wanted = (step > 0) != side ? "<" : ">";
  if (!syntax_is(condition, "BinaryOperator") || *sign != *wanted || (sign[1] != '\0' && sign[1] != '=') ||
      strcmp(syntax_variable(syntax_child(condition, side)), id) != 0)
    return reader_refuse(reader, node, error, "the loop's condition must compare its counter with one bound, by %s",
                         step > 0 ? "< or <=" : "> or >=");
  if (!affine_read(reader, syntax_child(condition, !side), "the loop's bound", limit, error)) return false;
  if (sign[1] == '\0') limit->constant += step > 0 ? -1 : 1;
  const Linear least = linear_extreme(step > 0 ? *start : *limit, reader->loops, reader->depth, false);
  const bool wraps = least.constant + MIN(step, 0) < 0 && linear_is_constant(&least);
  return !(wraps && strstr(syntax_type(syntax_child(condition, side)), "unsigned") != NULL) ||
         reader_refuse(reader, node, error, "the loop compares a negative number as unsigned");
}

// A loop that goes up by 1 keeps its values. Any other counts its iterations from 0.
static bool normalise(const Reader *reader, const json_t *node, const Linear *start, const Linear *limit, int64_t step,
                      ScopLoop *loop, GError **error) {
  if (step == 1) {
    loop->low = *start;
    loop->high = *limit;
  } else {
    loop->counter = *start;
    if (!linear_add(&loop->high, limit, step > 0 ? 1 : -1) || !linear_add(&loop->high, start, step > 0 ? -1 : 1) ||
        (step != -1 && !linear_is_constant(&loop->high)))
      return reader_refuse(reader, node, error,
                           "a loop whose step is not 1 or -1 needs a constant number of iterations");
    if (step != -1) loop->high.constant = loop->high.constant < 0 ? -1 : loop->high.constant / ABS(step);
  }
  loop->counter.factors[reader->depth] = step;
  return true;
}

bool loop_header_read(const Reader *reader, const json_t *node, ScopLoop *loop, GError **error) {
  const json_t *first = syntax_child(node, START),
               *declaration = g_hash_table_lookup(reader->declarations, loop_header_counter(node));
  if (declaration == NULL) return reader_refuse(reader, node, error, "the loop must begin by setting one counter");
  *loop = (ScopLoop){.id = syntax_text(declaration, "id"),
                     .type = syntax_arithmetic_type(declaration),
                     .line = translation_unit_line(reader->unit, syntax_begin(node))};
  if (!c_type_is_integer(loop->type) || reader_type_bytes(reader, loop->type) < reader->unit->int_bytes)
    return reader_refuse(reader, node, error, "the loop's counter must be an int or a wider integer");
  if (reader_find_loop(reader, loop->id) != NULL)
    return reader_refuse(reader, node, error, "the loop has the counter of a loop around it");
  if (!reader_note_variable(reader, node, declaration, error)) return false;
  g_strlcpy(loop->name, syntax_text(declaration, "name"), sizeof loop->name);
  Linear start, limit;
  int64_t step;
  return affine_read(reader, syntax_is(first, "DeclStmt") ? syntax_child(declaration, 0) : syntax_child(first, 1),
                     "the loop's start", &start, error) &&
         read_step(reader, node, loop->id, &step, error) &&
         read_limit(reader, node, loop->id, &start, step, &limit, error) &&
         normalise(reader, node, &start, &limit, step, loop, error);
}

#include "scenario/resolve_statement.h"

#include "scenario/c_names.h"
#include "scenario/kernel.h"
#include "scenario/special_keys.h"
#include "scenario/statement.h"

#include <string.h>

static bool add_scalar(Nest *nest, const Setting *setting, GError **error) {
  Kernel *kernel = nest->kernel;
  if (kernel->scalar_count == MAX_SCALARS) return setting_refuse(setting, error, "more than %d scalars", MAX_SCALARS);
  if (!c_is_identifier(setting->name) || kernel_find_loop(kernel, setting->name) >= 0)
    return setting_refuse(setting, error, "a scalar's name must be one that C allows, and that no loop has");
  Scalar *scalar = &kernel->scalars[kernel->scalar_count++];
  scalar->name = g_intern_string(setting->name);
  scalar->type = setting->choice;
  scalar->is_size = c_type_is_integer(scalar->type) && params_has(nest->params, setting->name);
  return !scalar->is_size || params_evaluate_whole(nest->params, setting->name, &scalar->size, error) ||
         setting_prefix_error(setting, error);
}

static const Array *find_listing(const Kernel *kernel, const Token *element, Direction direction) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->direction == direction && statement_refers_to(kernel, array, element)) return array;
  return NULL;
}

static bool is_same_element(const Token *one, const Token *other) {
  return one->text == other->text && memcmp(one->index, other->index, (size_t)one->dimensions * sizeof(Index)) == 0;
}

// What an earlier assignment of the iteration has written need not be fetched.
static bool is_written_before(const Token *first, const Token *element) {
  bool ended = false;
  for (const Token *earlier = element; earlier-- > first;) {
    ended |= earlier->kind == TOKEN_END;
    if (ended && earlier->is_written && is_same_element(earlier, element)) return true;
  }
  return false;
}

// All of an array's boxes move together from repeat to repeat.
static bool moves_like_the_first(const Kernel *kernel, const Token *first, const Token *element) {
  while (first->kind != TOKEN_ELEMENT || first->text != element->text) first++;
  for (int d = 0; d < element->dimensions && kernel->loop_count < MAX_LOOPS; d++)
    if (first->index[d].low.per_loop[kernel->loop_count] != element->index[d].low.per_loop[kernel->loop_count])
      return false;
  return true;
}

static bool check_element(const Kernel *kernel, const Token *first, const Token *element, GError **error) {
  const Array *read = find_listing(kernel, element, DIRECTION_GET),
              *write = find_listing(kernel, element, DIRECTION_PUT);
  if (element->is_written && write == NULL)
    return error_set(error, ERROR_INPUT, "it writes an element of %s that is not among kernel.arrays.%s.write",
                     element->text, element->text);
  if (element->is_read && read == NULL && !is_written_before(first, element))
    return error_set(error, ERROR_INPUT, "it reads an element of %s that is not among kernel.arrays.%s.read",
                     element->text, element->text);
  if ((read != NULL ? read : write)->type == 0)
    return error_set(error, ERROR_INPUT, "it needs kernel.arrays.%s.type", element->text);
  return moves_like_the_first(kernel, first, element) ||
         error_set(error, ERROR_INPUT, "the subscripts of %s use `" REPEAT_COUNTER "` in different ways",
                   element->text);
}

// A put writes its whole box, so the statement must fill it.
static bool check_puts(const Kernel *kernel, const GArray *tokens, GError **error) {
  const Token *const first = (const Token *)tokens->data, *const end = first + tokens->len;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    Array one = *array;
    one.reference_count = 0;
    for (int r = 0; array->direction == DIRECTION_PUT && array_reference(kernel, array, r) != NULL; r++) {
      memcpy(one.index, array_reference(kernel, array, r), (size_t)array->dimensions * sizeof(Index));
      const Token *token = first;
      while (token < end && !(token->is_written && statement_refers_to(kernel, &one, token))) token++;
      if (token == end)
        return error_set(error, ERROR_INPUT, "it does not write all of kernel.arrays.%s.write", array->name);
    }
  }
  return true;
}

static bool set_statement(Nest *nest, const char *text, GError **error) {
  g_autoptr(GArray) tokens = statement_split(nest, text, error);
  if (tokens == NULL) return false;
  const Token *first = (const Token *)tokens->data;
  for (const Token *token = first; token < first + tokens->len; token++)
    if (token->kind == TOKEN_ELEMENT && !check_element(nest->kernel, first, token, error)) return false;
  g_autofree char *joined = statement_join(nest->kernel, tokens);
  nest->kernel->statement = g_intern_string(joined);
  return check_puts(nest->kernel, tokens, error);
}

bool resolve_statement(Nest *nest, const Section *section, GError **error) {
  const Setting *statement = NULL;
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    if (setting->kind == VALUE_DEFAULT) continue;
    if (setting->key == special_keys()->statement) statement = setting;
    if (setting->key == special_keys()->scalars && !add_scalar(nest, setting, error)) return false;
  }
  return statement == NULL || set_statement(nest, statement->text->str, error) ||
         setting_prefix_error(statement, error);
}

bool statement_needs_order(const Kernel *kernel) {
  bool reduces = false, only_sums = true;
  for (int loop = 0; loop < kernel->loop_count; loop++) reduces |= kernel_reduces(kernel, loop);
  g_autoptr(GArray) tokens = reduces && kernel->statement != NULL ? statement_tokens(kernel) : NULL;
  for (guint t = 0; tokens != NULL && t < tokens->len; t++) {
    const Token *token = &g_array_index(tokens, Token, t);
    only_sums &= token->kind != TOKEN_ELEMENT || token->is_summed || !kernel_writes(kernel, token->text);
  }
  return !only_sums;
}

#include "scenario/statement.h"

#include "scenario/c_names.h"
#include "scenario/copy.h"
#include "scenario/kernel.h"

#include <string.h>

typedef struct {
  Nest nest; // with the repeat counter as its last loop
  const char *at;
  GArray *tokens;
  int depth; // of parentheses
} Splitter;

#define refuse(error, ...) error_set(error, ERROR_INPUT, __VA_ARGS__)

static const Token *last_token(const Splitter *splitter) {
  return splitter->tokens->len > 0 ? &g_array_index(splitter->tokens, Token, splitter->tokens->len - 1) : NULL;
}

static bool begins_assignment(const Splitter *splitter) {
  return last_token(splitter) == NULL || last_token(splitter)->kind == TOKEN_END;
}

static const char *take(Splitter *splitter, size_t length) {
  g_autofree char *text = g_strndup(splitter->at, length);
  splitter->at += length;
  return g_intern_string(text);
}

static bool read_subscripts(Splitter *splitter, Token *token, GError **error) {
  for (; *splitter->at == '[' && token->dimensions < MAX_DIMENSIONS; splitter->at++) {
    splitter->at++;
    g_autofree char *text = g_strndup(splitter->at, strcspn(splitter->at, "]"));
    splitter->at += strlen(text);
    if (*splitter->at != ']' || strstr(text, "..") != NULL)
      return refuse(error, "'%.60s' is no subscript of %s", text, token->text);
    if (!nest_evaluate(&splitter->nest, text, &token->index[token->dimensions++], error)) return false;
  }
  const int dimensions = kernel_find_array(splitter->nest.kernel, token->text)->dimensions;
  return token->dimensions == dimensions || refuse(error, "%s needs %d subscripts", token->text, dimensions);
}

static bool has_scalar(const Kernel *kernel, const char *interned) {
  for (const Scalar *scalar = kernel->scalars; scalar < kernel->scalars + kernel->scalar_count; scalar++)
    if (scalar->name == interned) return true;
  return false;
}

static bool read_name(Splitter *splitter, Token *token, GError **error) {
  const Kernel *kernel = splitter->nest.kernel;
  token->text = take(splitter, strspn(splitter->at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"));
  g_autofree char *function = c_function_declaration(token->text);
  if (kernel_find_array(kernel, token->text) != NULL && *splitter->at == '[') {
    token->kind = TOKEN_ELEMENT;
    token->is_written = begins_assignment(splitter);
    token->is_read = !token->is_written;
    return read_subscripts(splitter, token, error);
  }
  if (function != NULL && *splitter->at == '(')
    token->kind = TOKEN_FUNCTION;
  else if (has_scalar(kernel, token->text))
    token->kind = TOKEN_SCALAR;
  else if (kernel_find_loop(kernel, token->text) >= 0)
    token->kind = TOKEN_LOOP;
  else
    return c_is_type_word(token->text) ||
           refuse(error, "'%.60s' is no element of an array, loop, scalar or maths function", token->text);
  return token->kind != TOKEN_LOOP || nest_evaluate(&splitter->nest, token->text, token->index, error);
}

static void read_number(Splitter *splitter, Token *token) {
  size_t length = 1;
  for (const char *at = splitter->at;
       g_ascii_isalnum(at[length]) || at[length] == '.' ||
       ((at[length] == '+' || at[length] == '-') && g_ascii_tolower(at[length - 1]) == 'e');)
    length++;
  token->text = take(splitter, length);
}

// A run of signs must be one operator, so that no two of them make a comment or a digraph.
static bool read_operator(Splitter *splitter, Token *token, GError **error) {
  static const char *const OPERATORS[] = {"+",  "-", "*", "/", "%", "<<", ">>", "<",  ">", "<=", ">=", "==",
                                          "!=", "&", "|", "^", "~", "!",  "&&", "||", "?", ":",  NULL};
  static const char *const ASSIGNMENTS[] = {"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=", NULL};
  const Token *before = last_token(splitter);
  token->text = take(splitter, MAX(strspn(splitter->at, "+-*/%<>=!&|^~?:"), 1));
  if (before != NULL && before->is_written) {
    Token *target = (Token *)before;
    target->is_read = strcmp(token->text, "=") != 0;
    target->is_summed = strcmp(token->text, "+=") == 0 || strcmp(token->text, "-=") == 0;
    return g_strv_contains(ASSIGNMENTS, token->text) ||
           refuse(error, "an element of %s must be followed by an assignment, with spaces between operators",
                  before->text);
  }
  splitter->depth += (*token->text == '(') - (*token->text == ')');
  if (*token->text == ';' && splitter->depth == 0) token->kind = TOKEN_END;
  return token->kind == TOKEN_END ||
         (splitter->depth >= 0 &&
          (strchr("()", *token->text) != NULL || (*token->text == ',' && splitter->depth > 0))) ||
         g_strv_contains(OPERATORS, token->text) ||
         refuse(error, "a sign does not belong before '%.40s'; write spaces between operators", splitter->at);
}

static bool read_token(Splitter *splitter, Token *token, GError **error) {
  const Token *before = last_token(splitter);
  if (before != NULL && before->is_written) return read_operator(splitter, token, error);
  if (g_ascii_isalpha(*splitter->at) || *splitter->at == '_') return read_name(splitter, token, error);
  if (!g_ascii_isdigit(splitter->at[*splitter->at == '.'])) return read_operator(splitter, token, error);
  read_number(splitter, token);
  return true;
}

// Whether an operator has been read whose right side is still to come.
static bool awaits_operand(const Splitter *splitter) {
  const Token *last = last_token(splitter);
  return last != NULL && last->kind == TOKEN_TEXT && strchr("+-*/%<>=!&|^~?:", *last->text) != NULL;
}

static bool read_all(Splitter *splitter, GError **error) {
  for (size_t spaces; *(splitter->at += spaces = strspn(splitter->at, " \t\r\n")) != '\0';) {
    Token token = {.follows_space = spaces > 0 && !begins_assignment(splitter)};
    if (!read_token(splitter, &token, error)) return false;
    if (token.kind == TOKEN_END && awaits_operand(splitter)) return refuse(error, "an assignment ends too soon");
    if (begins_assignment(splitter) && !token.is_written)
      return refuse(error, "each assignment must begin with an element of an array");
    g_array_append_val(splitter->tokens, token);
  }
  if (last_token(splitter) == NULL || last_token(splitter)->is_written || splitter->depth > 0 ||
      awaits_operand(splitter))
    return refuse(error, "it ends too soon");
  if (!begins_assignment(splitter)) g_array_append_vals(splitter->tokens, &(Token){.kind = TOKEN_END, .text = ";"}, 1);
  return true;
}

static Kernel *with_repeat_counter(const Kernel *kernel) {
  Kernel *longer = g_new(Kernel, 1);
  kernel_copy(kernel, longer);
  if (kernel->loop_count < MAX_LOOPS) longer->loops[longer->loop_count++] = (Loop){.name = REPEAT_COUNTER, .trips = 1};
  return longer;
}

GArray *statement_split(const Nest *nest, const char *text, GError **error) {
  g_autofree Kernel *kernel = with_repeat_counter(nest->kernel);
  g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(Token));
  Splitter splitter = {*nest, text, tokens, 0};
  splitter.nest.kernel = kernel;
  return read_all(&splitter, error) ? g_steal_pointer(&tokens) : NULL;
}

GArray *statement_tokens(const Kernel *kernel) {
  return statement_split(&(Nest){.kernel = (Kernel *)kernel}, kernel->statement, NULL);
}

char *statement_join(const Kernel *kernel, const GArray *tokens) {
  g_autofree Kernel *longer = with_repeat_counter(kernel);
  GString *text = g_string_new(NULL);
  for (guint t = 0; t + 1 < tokens->len; t++) {
    const Token *token = &g_array_index(tokens, Token, t);
    if (token->follows_space || (t > 0 && token[-1].kind == TOKEN_END)) g_string_append_c(text, ' ');
    const bool is_shifted = token->kind == TOKEN_LOOP && token->index->low.constant != 0;
    if (is_shifted)
      g_string_append_c(affine_append(g_string_append_c(text, '('), longer, &token->index->low), ')');
    else
      g_string_append(text, token->text);
    for (int d = 0; d < token->dimensions; d++)
      g_string_append_c(affine_append(g_string_append_c(text, '['), longer, &token->index[d].low), ']');
  }
  return g_string_free(text, FALSE);
}

bool statement_refers_to(const Kernel *kernel, const Array *array, const Token *element) {
  if (strcmp(array->name, element->text) != 0 || array->dimensions != element->dimensions) return false;
  const Index *indices;
  for (int r = 0; (indices = array_reference(kernel, array, r)) != NULL; r++) {
    bool covers = true;
    for (int d = 0; d < array->dimensions; d++) {
      const Affine *own = &element->index[d].low;
      const size_t bytes = (size_t)kernel->loop_count * sizeof *own->per_loop;
      const bool is_plain = array->direction == DIRECTION_GET || indices[d].low.constant == indices[d].high.constant;
      covers &= is_plain && memcmp(own->per_loop, indices[d].low.per_loop, bytes) == 0 &&
                memcmp(own->per_loop, indices[d].high.per_loop, bytes) == 0 &&
                own->constant >= indices[d].low.constant && own->constant <= indices[d].high.constant;
    }
    if (covers) return true;
  }
  return false;
}

#include "scenario/c_names.h"

#include <glib.h>
#include <string.h>

const char *const C_TYPES[] = {
    "none",        "float",         "double",    "long double",        "_Bool", "char",
    "signed char", "unsigned char", "short",     "unsigned short",     "int",   "unsigned int",
    "long",        "unsigned long", "long long", "unsigned long long", NULL};

int c_type_find(const char *name) {
  int type = G_N_ELEMENTS(C_TYPES) - 2;
  while (type > 0 && strcmp(C_TYPES[type], name) != 0) type--;
  return type;
}

bool c_type_is_integer(int type) { return type > c_type_find("long double"); }

bool c_is_identifier(const char *name) {
  return *name != '\0' && !g_ascii_isdigit(*name) &&
         name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0';
}

bool c_is_type_word(const char *name) {
  return c_type_find(name) > 0 || strcmp(name, "signed") == 0 || strcmp(name, "unsigned") == 0;
}

// The number of its arguments, or 0 if it is no function of <math.h> on doubles.
static int count_arguments(const char *name) {
  static const char *const OF_ONE[] = {"acos",  "acosh", "asin",  "asinh", "atan", "atanh",     "cbrt",  "ceil",
                                       "cos",   "cosh",  "erf",   "erfc",  "exp",  "exp2",      "expm1", "fabs",
                                       "floor", "log",   "log10", "log1p", "log2", "nearbyint", "rint",  "round",
                                       "sin",   "sinh",  "sqrt",  "tan",   "tanh", "tgamma",    "trunc", NULL};
  static const char *const OF_TWO[] = {"atan2", "copysign", "fdim", "fmax",      "fmin",
                                       "fmod",  "hypot",    "pow",  "remainder", NULL};
  return g_strv_contains(OF_ONE, name) ? 1 : g_strv_contains(OF_TWO, name) ? 2 : strcmp(name, "fma") == 0 ? 3 : 0;
}

char *c_function_declaration(const char *name) {
  static const char *const OF_INTEGERS[][2] = {{"abs", "int"}, {"labs", "long"}, {"llabs", "long long"}};
  for (size_t f = 0; f < G_N_ELEMENTS(OF_INTEGERS); f++)
    if (strcmp(name, OF_INTEGERS[f][0]) == 0)
      return g_strdup_printf("%s %s(%s);", OF_INTEGERS[f][1], name, OF_INTEGERS[f][1]);
  const char *type = count_arguments(name) > 0     ? "double"
                     : g_str_has_suffix(name, "f") ? "float"
                     : g_str_has_suffix(name, "l") ? "long double"
                                                   : NULL;
  g_autofree char *stem = type != NULL ? g_strndup(name, strlen(name) - (*type != 'd')) : NULL;
  if (stem == NULL || count_arguments(stem) == 0) return NULL;
  GString *declaration = g_string_new(NULL);
  g_string_printf(declaration, "%s %s(%s", type, name, type);
  for (int argument = 1; argument < count_arguments(stem); argument++)
    g_string_append_printf(declaration, ", %s", type);
  return g_string_free(g_string_append(declaration, ");"), FALSE);
}

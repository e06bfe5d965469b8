#include "compiler/import/translation_unit.h"

#include "compiler/import/syntax.h"
#include "compiler/source_region.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The flags may choose another target, so clang is asked for the sizes that vary.
static const char SIZES[] = "\ntypedef char dmatile_sizes[sizeof(int)][sizeof(long)][sizeof(long double)];\n";

static void add_words(GPtrArray *words, const char *const *list) {
  for (; *list != NULL; list++) g_ptr_array_add(words, (char *)*list);
}

// Returns its output. It gets a list of words, and no shell reads them.
static char *run_clang(const char *path, const char *const *flags, const char *const *action, GError **error) {
  const char *program = g_getenv("CLANG") != NULL ? g_getenv("CLANG") : "clang";
  g_autoptr(GPtrArray) words = g_ptr_array_new();
  add_words(words, (const char *const[]){program, NULL});
  add_words(words, flags);
  add_words(words, (const char *const[]){"-w", "-Qunused-arguments", "-fno-color-diagnostics", "-fno-caret-diagnostics",
                                         "-ferror-limit=3", NULL});
  add_words(words, action);
  g_ptr_array_add(words, NULL);
  g_autofree char *output = NULL, *complaint = NULL;
  g_autoptr(GError) fault = NULL;
  int status;
  if (!g_spawn_sync(NULL, (char **)words->pdata, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint, &status,
                    &fault))
    error_format(error, ERROR_FAILURE, "`import` needs clang, which on Debian is `apt install clang`: %s",
                 fault->message);
  else if (status != 0)
    error_format(error, ERROR_INPUT, "%s: clang cannot read it; give its flags after `--`. %.600s", path,
                 g_strchomp(complaint));
  else
    return g_steal_pointer(&output);
  return NULL;
}

static bool parse(TranslationUnit *unit, const char *const *flags, GError **error) {
  g_autofree char *name = NULL, *text = g_strconcat(unit->text, SIZES, NULL);
  g_autoptr(GError) fault = NULL;
  const int file = g_file_open_tmp("dmatile-XXXXXX.i", &name, &fault);
  if (file < 0) return error_set(error, ERROR_FAILURE, "%s", fault->message);
  close(file);
  g_autofree char *dump = g_file_set_contents_full(name, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &fault)
                              ? run_clang(unit->path, flags,
                                          (const char *const[]){"-fsyntax-only", "-Xclang", "-ast-dump=json", "-x",
                                                                "cpp-output", name, NULL},
                                          error)
                              : NULL;
  g_unlink(name);
  if (dump == NULL) return fault != NULL && error_set(error, ERROR_FAILURE, "%s", fault->message);
  json_error_t complaint;
  unit->root = json_loads(dump, JSON_ALLOW_NUL, &complaint);
  return unit->root != NULL ||
         error_set(error, ERROR_INPUT, "%s: clang's syntax tree cannot be read: %s", unit->path, complaint.text);
}

static void read_sizes(TranslationUnit *unit) {
  int *const sizes[] = {&unit->int_bytes, &unit->long_bytes, &unit->long_double_bytes};
  const char *at = syntax_type(syntax_child(unit->root, syntax_children(unit->root) - 1));
  for (size_t s = 0; s < G_N_ELEMENTS(sizes) && (at = strchr(at, '[')) != NULL; s++)
    *sizes[s] = (int)strtol(++at, NULL, 10);
}

bool translation_unit_read(TranslationUnit *unit, const char *path, const char *const *flags, GError **error) {
  *unit = (TranslationUnit){.path = path};
  // Clang would take a name that starts with `-` or `@` for an option.
  g_autofree char *name = strchr("-@", *path) != NULL ? g_strconcat("./", path, NULL) : g_strdup(path);
  unit->text = run_clang(path, flags, (const char *const[]){"-E", "-x", "c", name, NULL}, error);
  SourceRegion region;
  if (unit->text == NULL || !source_region_find(path, unit->text, &region, error) || !parse(unit, flags, error))
    return false;
  unit->begin = (int64_t)region.begin;
  unit->end = (int64_t)region.end;
  read_sizes(unit);
  return true;
}

void translation_unit_clear(TranslationUnit *unit) {
  g_free(unit->text);
  json_decref(unit->root);
}

// A line such as `# 12 "file.c"` gives the number of the next.
int translation_unit_line(const TranslationUnit *unit, int64_t offset) {
  int lines = 0;
  for (const char *at = unit->text + offset; at > unit->text; at--) {
    if (at[-1] != '\n') continue;
    if (at[0] == '#' && at[1] == ' ' && g_ascii_isdigit(at[2])) return (int)strtol(at + 2, NULL, 10) + lines - 1;
    lines++;
  }
  return lines;
}

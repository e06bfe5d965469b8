#include "base/file_use.h"

#include "base/outfile_destination.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define STANDARD_INPUT "/dev/stdin"
#define STANDARD_OUTPUT "/dev/stdout"

typedef struct {
  char *path, *role;
} Input;

// The tables are NULL until file_use_start.
static struct {
  GHashTable *inputs;      // of Input, by identity
  GHashTable *outputs;     // of labels, by identity
  GHashTable *known_paths; // of inputs that have a role, since a sweep may name one again at every point
  bool has_standard_output;
} files;

void file_use_start(void) {
  files.inputs = g_hash_table_new(g_str_hash, g_str_equal);
  files.outputs = g_hash_table_new(g_str_hash, g_str_equal);
  files.known_paths = g_hash_table_new(g_str_hash, g_str_equal);
}

// NULL unless the path leads to a regular file.
static char *identity_of(const char *path) {
  struct stat file;
  if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return NULL;
  return g_strdup_printf("%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
}

// A file that does not exist yet is known by its folder and its name.
static char *identity_of_output(const char *path) {
  char *existing = identity_of(path);
  g_autofree char *destination = existing == NULL ? outfile_destination(path) : NULL;
  if (destination == NULL) return existing;
  g_autofree char *parent = g_path_get_dirname(destination), *name = g_path_get_basename(destination);
  struct stat folder;
  if (stat(parent, &folder) != 0) return NULL;
  return g_strdup_printf("%ju:%ju/%s", (uintmax_t)folder.st_dev, (uintmax_t)folder.st_ino, name);
}

static bool refuse_overwrite(const char *label, const char *path, const char *role, GError **error) {
  return error_set(error, ERROR_INPUT, "%s would overwrite the input %s%s%s; choose another name for the output", label,
                   path, role != NULL ? ", which is read as " : "", role != NULL ? role : "");
}

bool file_use_input(const char *path, const char *role, GError **error) {
  if (strcmp(path, "-") == 0) path = STANDARD_INPUT;
  if (files.inputs == NULL || g_hash_table_contains(files.known_paths, path)) return true;
  g_autofree char *identity = identity_of(path);
  if (identity == NULL) return true;
  const char *label = g_hash_table_lookup(files.outputs, identity);
  if (label != NULL) return refuse_overwrite(label, path, role, error);
  Input *input = g_hash_table_lookup(files.inputs, identity);
  if (input == NULL) {
    input = g_memdup2(&(Input){.path = g_strdup(path)}, sizeof(Input));
    g_hash_table_insert(files.inputs, g_steal_pointer(&identity), input);
  }
  if (input->role == NULL) input->role = g_strdup(role);
  if (role != NULL) g_hash_table_add(files.known_paths, g_strdup(path));
  return true;
}

static bool check_not_input(const char *identity, const char *label, GError **error) {
  const Input *input = g_hash_table_lookup(files.inputs, identity);
  return input == NULL || refuse_overwrite(label, input->path, input->role, error);
}

bool file_use_output(const char *path, const char *label, GError **error) {
  if (files.outputs == NULL) return true;
  if (strcmp(path, "-") == 0 || strcmp(path, STANDARD_OUTPUT) == 0) {
    if (files.has_standard_output) return true;
    files.has_standard_output = true;
    path = STANDARD_OUTPUT;
    label = "standard output";
  }
  g_autofree char *identity = identity_of_output(path);
  if (identity == NULL) return true;
  if (!check_not_input(identity, label, error)) return false;
  const char *other = g_hash_table_lookup(files.outputs, identity);
  if (other != NULL)
    return error_set(error, ERROR_INPUT, "%s and %s are the same file; give each output its own", other, label);
  g_hash_table_insert(files.outputs, g_steal_pointer(&identity), g_strdup(label));
  return true;
}

bool file_use_check_write(const char *path, GError **error) {
  g_autofree char *identity = files.inputs != NULL ? identity_of(path) : NULL;
  return identity == NULL || check_not_input(identity, path, error);
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(((const Input *)a)->path, ((const Input *)b)->path);
}

GStrv file_use_inputs(void) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_autoptr(GList) inputs = files.inputs != NULL ? g_hash_table_get_values(files.inputs) : NULL;
  inputs = g_list_sort(inputs, compare_paths);
  for (const GList *input = inputs; input != NULL; input = input->next) {
    char *real = realpath(((const Input *)input->data)->path, NULL);
    if (real != NULL) g_strv_builder_add(paths, real);
    free(real);
  }
  return g_strv_builder_end(paths);
}

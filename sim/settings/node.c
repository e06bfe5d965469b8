#include "settings/node.h"

#include "base/file_use.h"
#include "settings/yaml_write.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <yaml.h>

enum { BYTES_PER_NODE = 64 }; // a long text counts as several nodes, which bounds the memory that aliases can take

typedef struct {
  yaml_parser_t parser;
  yaml_event_t event; // the current one
  const char *text;
  size_t length;
  int fixed_line; // if not negative, that of every node
  int error_line;
  size_t nodes;
  GString *path;       // of the node being read
  GHashTable *anchors; // owns copies, since a merge takes its sources apart
  GError **error;
} Reader;

static Node *read_node(Reader *reader, int depth);

bool origin_prefix(Origin origin, GError **error) {
  if (origin.file != NULL && origin.line > 0)
    g_prefix_error(error, "%s:%d: ", origin.file, origin.line);
  else if (origin.file != NULL)
    g_prefix_error(error, "%s: ", origin.file);
  return false;
}

void node_free(Node *node) {
  if (node == NULL) return;
  g_free(node->key);
  g_free(node->text);
  if (node->children != NULL) g_ptr_array_unref(node->children);
  g_free(node);
}

static void free_node(void *node) { node_free(node); }

static Node *node_new(NodeKind kind, int line, const char *text) {
  Node *node = g_new(Node, 1);
  *node = (Node){.kind = kind, .line = line, .text = g_strdup(text)};
  if (kind == NODE_LIST || kind == NODE_MAP) node->children = g_ptr_array_new_with_free_func(free_node);
  return node;
}

static int current_line(const Reader *reader) {
  return reader->fixed_line >= 0 ? reader->fixed_line : (int)reader->event.start_mark.line + 1;
}

static bool refuse(Reader *reader, int line, const char *cause) {
  reader->error_line = line;
  return error_set(reader->error, ERROR_INPUT, "%.200s%s%s", reader->path->str, reader->path->len ? ": " : "", cause);
}

static bool count_node(Reader *reader, const char *text, int depth) {
  reader->nodes += 1 + (text ? strlen(text) / BYTES_PER_NODE : 0);
  const bool too_deep = depth > MAX_YAML_DEPTH;
  if (!too_deep && reader->nodes <= MAX_YAML_NODES) return true;
  reader->error_line = current_line(reader);
  if (too_deep) return error_set(reader->error, ERROR_INPUT, "nested more than %d deep", MAX_YAML_DEPTH);
  return error_set(reader->error, ERROR_INPUT, "more than %d values, with aliases written out", MAX_YAML_NODES);
}

static bool line_is_indented_by_tab(const Reader *reader, int line) {
  const char *start = reader->text, *end = start + reader->length;
  for (; line > 1 && start < end; start++) line -= *start == '\n';
  while (start < end && *start == ' ') start++;
  return start < end && *start == '\t';
}

static int line_at(const Reader *reader, size_t offset) {
  int line = 1;
  for (size_t i = 0; i < MIN(offset, reader->length); i++) line += reader->text[i] == '\n';
  return line;
}

// The line of a no-break space that stands where YAML needs a plain one, or 0. The parser reports it on a later line.
static int line_of_no_break_space(const Reader *reader) {
  static const char *const PLACES[] = {":\u00a0", "\n\u00a0"};
  for (size_t p = 0; p < G_N_ELEMENTS(PLACES); p++) {
    const char *found = memmem(reader->text, reader->length, PLACES[p], strlen(PLACES[p]));
    if (found != NULL) return line_at(reader, (size_t)(found + 1 - reader->text));
  }
  return 0;
}

static bool refuse_syntax(Reader *reader) {
  const yaml_parser_t *parser = &reader->parser;
  const char *problem = parser->problem ? parser->problem : "out of memory";
  if (parser->error == YAML_READER_ERROR) {
    reader->error_line = line_at(reader, parser->problem_offset);
    return error_set(reader->error, ERROR_INPUT, "not text in UTF-8: %s", problem);
  }
  reader->error_line = (int)parser->problem_mark.line + 1;
  if (line_is_indented_by_tab(reader, reader->error_line))
    return error_set(reader->error, ERROR_INPUT, "this line is indented with a tab, which YAML forbids; use spaces");
  const int spaced_line = line_of_no_break_space(reader);
  if (spaced_line > 0 && spaced_line <= reader->error_line) {
    reader->error_line = spaced_line;
    return error_set(reader->error, ERROR_INPUT, "this line has a no-break space where YAML needs a plain one");
  }
  g_autoptr(GString) cause = g_string_new("malformed YAML: ");
  g_string_append(cause, problem);
  if (parser->context != NULL) g_string_append_printf(cause, " %s", parser->context);
  if (parser->context != NULL && parser->context_mark.line != parser->problem_mark.line)
    g_string_append_printf(cause, " that starts on line %zu", parser->context_mark.line + 1);
  return refuse(reader, reader->error_line, cause->str);
}

static bool advance(Reader *reader) {
  yaml_event_delete(&reader->event);
  return yaml_parser_parse(&reader->parser, &reader->event) || refuse_syntax(reader);
}

static Node *copy_node(Reader *reader, const Node *source, int depth) {
  if (!count_node(reader, source->text, depth) || (source->key != NULL && !count_node(reader, source->key, depth)))
    return NULL;
  g_autoptr(Node) copy = node_new(source->kind, source->line, source->text);
  for (int c = 0; c < node_count(source); c++) {
    Node *child = copy_node(reader, node_child(source, c), depth + 1);
    if (child == NULL) return NULL;
    child->key = g_strdup(node_child(source, c)->key);
    g_ptr_array_add(copy->children, child);
  }
  return g_steal_pointer(&copy);
}

static Node *read_alias(Reader *reader, int depth) {
  const Node *source = g_hash_table_lookup(reader->anchors, reader->event.data.alias.anchor);
  if (source != NULL) return copy_node(reader, source, depth);
  refuse(reader, current_line(reader), "the alias (*) names no anchor (&) that ends before it");
  return NULL;
}

static Node *read_scalar(Reader *reader, int depth) {
  static const char *const NULLS[] = {"", "~", "null", "Null", "NULL", NULL};
  const char *text = (const char *)reader->event.data.scalar.value;
  if (!count_node(reader, text, depth)) return NULL;
  if (strlen(text) != reader->event.data.scalar.length) {
    refuse(reader, current_line(reader), "holds a NUL character");
    return NULL;
  }
  const bool is_empty = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(NULLS, text);
  return node_new(is_empty ? NODE_EMPTY : NODE_TEXT, current_line(reader), text);
}

static bool read_items(Reader *reader, Node *list, int depth) {
  while (advance(reader)) {
    if (reader->event.type == YAML_SEQUENCE_END_EVENT) return true;
    Node *item = read_node(reader, depth + 1);
    if (item == NULL) return false;
    g_ptr_array_add(list->children, item);
  }
  return false;
}

// YAML reads `{size: 1,024}` as a second key without a value. This joins it to the first key's value,
// which that key then refuses or reads as a list.
static bool rejoin_at_comma(Node *map, const Node *entry, bool follows_closely) {
  if (entry->kind != NODE_EMPTY || node_count(map) == 0 || !(follows_closely || g_ascii_isdigit(entry->key[0])))
    return false;
  Node *previous = map->children->pdata[node_count(map) - 1];
  if (previous->kind != NODE_TEXT || strlen(previous->text) > 4096) return false;
  g_autofree char *start = previous->text;
  previous->text = g_strconcat(start, ",", entry->key, NULL);
  return true;
}

// Reads a key and its value, and leaves the key at the end of the path.
static Node *read_entry(Reader *reader, int depth) {
  g_autoptr(Node) key = read_node(reader, depth + 1);
  if (key == NULL) return NULL;
  if (key->text == NULL) {
    refuse(reader, key->line, "a key must be plain text");
    return NULL;
  }
  g_string_append_printf(reader->path, "%s%.200s", reader->path->len ? "." : "", key->text);
  Node *entry = advance(reader) ? read_node(reader, depth + 1) : NULL;
  if (entry == NULL) return NULL;
  entry->key = g_steal_pointer(&key->text);
  entry->line = key->line;
  return entry;
}

static bool merge_into(Reader *reader, Node *map, GHashTable *keys, Node *source) {
  if (source->kind != NODE_MAP && source->kind != NODE_LIST)
    return refuse(reader, source->line, "<< merges only mappings");
  for (int c = 0; c < node_count(source); c++) {
    Node *child = source->children->pdata[c];
    if (source->kind == NODE_LIST) {
      if (!merge_into(reader, map, keys, child)) return false;
    } else if (!g_hash_table_contains(keys, child->key)) {
      g_hash_table_insert(keys, child->key, child);
      g_ptr_array_add(map->children, g_steal_pointer(&source->children->pdata[c]));
    }
  }
  return true;
}

static bool read_entries(Reader *reader, Node *map, int depth) {
  const bool is_flow = reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
  const size_t path_length = reader->path->len;
  g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(Node) merged = NULL;
  for (;; g_string_truncate(reader->path, path_length)) {
    const size_t previous_end = reader->event.end_mark.index;
    if (!advance(reader)) return false;
    if (reader->event.type == YAML_MAPPING_END_EVENT) return merged == NULL || merge_into(reader, map, keys, merged);
    const bool follows_closely = reader->event.start_mark.index <= previous_end + 1;
    const bool is_plain = reader->event.type == YAML_SCALAR_EVENT && reader->event.data.scalar.plain_implicit;
    g_autoptr(Node) entry = read_entry(reader, depth);
    if (entry == NULL) return false;
    if (is_flow && rejoin_at_comma(map, entry, follows_closely && strchr(entry->key, ':') == NULL)) continue;
    const Node *first = g_hash_table_lookup(keys, entry->key);
    if (first != NULL) {
      g_autofree char *cause = g_strdup_printf("repeated key; it is also on line %d", first->line);
      return refuse(reader, entry->line, reader->fixed_line >= 0 ? "repeated key" : cause);
    }
    g_hash_table_insert(keys, entry->key, entry);
    if (is_plain && strcmp(entry->key, "<<") == 0)
      merged = g_steal_pointer(&entry);
    else
      g_ptr_array_add(map->children, g_steal_pointer(&entry));
  }
}

static Node *read_collection(Reader *reader, int depth) {
  if (!count_node(reader, NULL, depth)) return NULL;
  const bool is_list = reader->event.type == YAML_SEQUENCE_START_EVENT;
  g_autoptr(Node) node = node_new(is_list ? NODE_LIST : NODE_MAP, current_line(reader), NULL);
  return (is_list ? read_items : read_entries)(reader, node, depth) ? g_steal_pointer(&node) : NULL;
}

// Starts on the node's first event and ends on its last.
static Node *read_node(Reader *reader, int depth) {
  const yaml_event_t *event = &reader->event;
  if (event->type == YAML_ALIAS_EVENT) return read_alias(reader, depth);
  const bool is_scalar = event->type == YAML_SCALAR_EVENT;
  const yaml_char_t *label = is_scalar                                  ? event->data.scalar.anchor
                             : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                                                        : event->data.mapping_start.anchor;
  g_autofree char *anchor = g_strdup((const char *)label);
  g_autoptr(Node) node = is_scalar ? read_scalar(reader, depth) : read_collection(reader, depth);
  if (node != NULL && anchor != NULL) {
    Node *copy = copy_node(reader, node, depth);
    if (copy == NULL) return NULL;
    g_hash_table_insert(reader->anchors, g_steal_pointer(&anchor), copy);
  }
  return g_steal_pointer(&node);
}

// Empty documents, such as a closing `---` leaves, do not count.
static Node *read_stream(Reader *reader) {
  g_autoptr(Node) root = node_new(NODE_EMPTY, 1, NULL);
  while (advance(reader)) {
    if (reader->event.type == YAML_STREAM_END_EVENT) return g_steal_pointer(&root);
    if (reader->event.type != YAML_DOCUMENT_START_EVENT) continue;
    g_autoptr(Node) document = advance(reader) ? read_node(reader, 0) : NULL;
    if (document == NULL) return NULL;
    if (document->kind == NODE_EMPTY) continue;
    if (root->kind != NODE_EMPTY) {
      refuse(reader, document->line, "a second YAML document starts here; give each a file of its own");
      return NULL;
    }
    node_free(root);
    root = g_steal_pointer(&document);
  }
  return NULL;
}

static Node *parse(const char *name, const char *text, size_t length, int fixed_line, GError **error) {
  g_autoptr(GString) path = g_string_new(NULL);
  g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_node);
  Reader reader = {
      .text = text, .length = length, .fixed_line = fixed_line, .path = path, .anchors = anchors, .error = error};
  Node *root = NULL;
  if (length > MAX_YAML_BYTES) {
    error_format(error, ERROR_INPUT, "larger than %d MiB, the limit for YAML", MAX_YAML_BYTES >> 20);
  } else {
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, length);
    root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
  }
  if (root == NULL) origin_prefix((Origin){name, reader.error_line}, error);
  return root;
}

Node *node_parse_text(const char *name, const char *text, GError **error) {
  return parse(name, text, strlen(text), -1, error);
}

Node *node_parse_file(const char *path, GError **error) {
  if (!file_use_input(path, NULL, error)) return NULL;
  g_autofree char *text = g_malloc(MAX_YAML_BYTES + 1);
  FILE *file = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path, "rb");
  const size_t length = file ? fread(text, 1, MAX_YAML_BYTES + 1, file) : 0;
  const int failure = file == NULL || ferror(file) ? errno : 0;
  if (file != NULL) fclose(file);
  if (failure == 0) return parse(path, text, length, -1, error);
  error_format(error, ERROR_INPUT, "%s: %s", path, g_strerror(failure));
  return NULL;
}

bool node_needs_parsing(const char *text) {
  while (g_ascii_isspace(*text)) text++;
  return *text == '[' || *text == '{' || *text == '"' || *text == '\'';
}

Node *node_parse_value(const char *text, int line, GError **error) {
  if (node_needs_parsing(text)) return parse(NULL, text, strlen(text), line, error);
  Node *node = node_new(NODE_TEXT, line, text);
  if (*g_strstrip(node->text) == '\0') node->kind = NODE_EMPTY;
  return node;
}

void node_write(const Node *node, GString *buffer) {
  if (node->children == NULL) {
    if (node->kind == NODE_TEXT) yaml_append_scalar(buffer, node->text);
    return;
  }
  g_string_append_c(buffer, node->kind == NODE_LIST ? '[' : '{');
  for (int c = 0; c < node_count(node); c++) {
    if (c > 0) g_string_append(buffer, ", ");
    if (node->kind == NODE_MAP) {
      yaml_append_scalar(buffer, node_child(node, c)->key);
      g_string_append(buffer, ": ");
    }
    node_write(node_child(node, c), buffer);
  }
  g_string_append_c(buffer, node->kind == NODE_LIST ? ']' : '}');
}

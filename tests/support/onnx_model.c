#include "support/onnx_model.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FLOAT = 1, INT64 = 7 };

static void put_varint(GByteArray *bytes, guint64 value) {
  do {
    const guint8 byte = (guint8)((value & 0x7f) | (value > 0x7f ? 0x80 : 0));
    g_byte_array_append(bytes, &byte, 1);
  } while ((value >>= 7) != 0);
}

static void put_integer(GByteArray *bytes, int field, gint64 value) {
  put_varint(bytes, (guint64)field << 3);
  put_varint(bytes, (guint64)value);
}

static void put_bytes(GByteArray *bytes, int field, const void *data, size_t length) {
  put_varint(bytes, (guint64)field << 3 | 2);
  put_varint(bytes, length);
  g_byte_array_append(bytes, data, (guint)length);
}

static void put_text(GByteArray *bytes, int field, const char *text) { put_bytes(bytes, field, text, strlen(text)); }

// Frees `message`.
static void put_message(GByteArray *bytes, int field, GByteArray *message) {
  put_bytes(bytes, field, message->data, message->len);
  g_byte_array_unref(message);
}

static GByteArray *wrapped(int field, GByteArray *message) {
  GByteArray *outer = g_byte_array_new();
  put_message(outer, field, message);
  return outer;
}

static gint64 integer(const char *text) { return g_ascii_strtoll(text, NULL, 10); }

static GByteArray *value_info(const char *name, const char *sizes, int type) {
  GByteArray *info = g_byte_array_new();
  put_text(info, 1, name);
  if (sizes == NULL) return info;
  GByteArray *shape = g_byte_array_new();
  g_auto(GStrv) dims = g_strsplit(sizes, "x", -1);
  for (char **size = dims; *size != NULL; size++) {
    GByteArray *dimension = g_byte_array_new();
    if (g_ascii_isdigit(**size)) put_integer(dimension, 1, integer(*size));
    if (g_ascii_isalpha(**size)) put_text(dimension, 2, *size);
    put_message(shape, 1, dimension);
  }
  GByteArray *tensor = wrapped(2, shape);
  put_integer(tensor, 1, type);
  put_message(info, 2, wrapped(1, tensor));
  return info;
}

static GByteArray *weight(const char *name, const char *sizes, int type) {
  GByteArray *tensor = g_byte_array_new();
  g_auto(GStrv) dims = g_strsplit(sizes, "x", -1);
  size_t length = type == FLOAT ? 4 : 1;
  for (char **size = dims; *size != NULL; size++) {
    put_integer(tensor, 1, integer(*size));
    length *= (size_t)integer(*size);
  }
  g_autofree void *zeros = g_malloc0(length);
  put_integer(tensor, 2, type);
  put_text(tensor, 8, name);
  put_bytes(tensor, 9, zeros, length);
  return tensor;
}

static GByteArray *vector(const char *name, const char *values) {
  GByteArray *tensor = g_byte_array_new(), *packed = g_byte_array_new();
  g_auto(GStrv) items = g_strsplit(values, ",", -1);
  for (char **item = items; *item != NULL; item++) put_varint(packed, (guint64)integer(*item));
  put_integer(tensor, 1, g_strv_length(items));
  put_integer(tensor, 2, INT64);
  put_message(tensor, 7, packed);
  put_text(tensor, 8, name);
  return tensor;
}

static GByteArray *attribute(const char *assignment) {
  GByteArray *bytes = g_byte_array_new();
  g_auto(GStrv) items = g_strsplit_set(assignment, "=,", -1);
  put_text(bytes, 1, items[0]);
  if (g_ascii_isalpha(*items[1]))
    put_text(bytes, 4, items[1]);
  else
    for (char **item = items + 1; *item != NULL && **item != '\0'; item++)
      put_integer(bytes, items[2] != NULL ? 8 : 3, integer(*item));
  return bytes;
}

static GByteArray *node(char **words) {
  GByteArray *bytes = g_byte_array_new();
  for (int field = 1; field <= 2; field++) {
    g_auto(GStrv) names = g_strsplit(words[field], ",", -1);
    for (char **name = names; *name != NULL; name++) put_text(bytes, field, *name);
  }
  put_text(bytes, 4, words[0]);
  for (char **word = words + 3; *word != NULL; word++) put_message(bytes, 5, attribute(*word));
  return bytes;
}

GByteArray *onnx_model(const char *description) {
  GByteArray *graph = g_byte_array_new(), *model = g_byte_array_new(), *opset = g_byte_array_new();
  g_auto(GStrv) statements = g_strsplit(description, ";", -1);
  g_autofree char *last = NULL;
  gint64 version = 17;
  bool has_output = false;
  for (char **statement = statements; *statement != NULL; statement++) {
    g_auto(GStrv) words = g_strsplit(g_strstrip(*statement), " ", -1);
    const int type = g_strv_length(words) > 3 ? (int)integer(words[3]) : FLOAT;
    if (strcmp(words[0], "input") == 0) put_message(graph, 11, value_info(words[1], words[2], type));
    if (strcmp(words[0], "output") == 0) put_message(graph, 12, value_info(words[1], NULL, type));
    if (strcmp(words[0], "record") == 0) put_message(graph, 13, value_info(words[1], words[2], type));
    if (strcmp(words[0], "weight") == 0) put_message(graph, 5, weight(words[1], words[2], type));
    if (strcmp(words[0], "values") == 0) put_message(graph, 5, vector(words[1], words[2]));
    if (strcmp(words[0], "opset") == 0) version = integer(words[1]);
    has_output |= strcmp(words[0], "output") == 0;
    if (g_ascii_islower(*words[0])) continue;
    put_message(graph, 1, node(words));
    g_free(last);
    last = g_strndup(words[2], strcspn(words[2], ","));
  }
  if (!has_output && last != NULL) put_message(graph, 12, value_info(last, NULL, FLOAT));
  put_integer(model, 1, 8);
  put_message(model, 7, graph);
  put_integer(opset, 2, version);
  put_message(model, 8, opset);
  return model;
}

// protobuf-c copies every field, weights too. So it is given a copy of the file without them, and their pages are never
// read.
#include "analysis/layers/onnx/model_file.h"

#include "base/file_use.h"

#include <string.h>

// Data of more bytes than this are weights. The varints of MAX_VALUES negative numbers fit.
enum { MOST_DATA_BYTES = 1024 };

// A length is written with this many bytes, so that it can be filled in afterwards.
enum { LENGTH_BYTES = 5 };

typedef struct {
  const uint8_t *at, *end;
} Cursor;

static bool take_varint(Cursor *cursor, uint64_t *value) {
  *value = 0;
  for (int shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
    *value |= (uint64_t)(*cursor->at & 0x7f) << shift;
    if (*cursor->at++ < 0x80) return true;
  }
  return false;
}

// Moves past a field's value, which `payload` then covers.
static bool take_value(Cursor *cursor, ProtobufCWireType wire_type, Cursor *payload) {
  uint64_t length = wire_type == PROTOBUF_C_WIRE_TYPE_64BIT ? 8 : 4;
  if (wire_type == PROTOBUF_C_WIRE_TYPE_VARINT || wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
    if (!take_varint(cursor, &length)) return false;
    if (wire_type == PROTOBUF_C_WIRE_TYPE_VARINT) length = 0;
  } else if (wire_type != PROTOBUF_C_WIRE_TYPE_64BIT && wire_type != PROTOBUF_C_WIRE_TYPE_32BIT) {
    return false;
  }
  if (length > (uint64_t)(cursor->end - cursor->at)) return false;
  *payload = (Cursor){cursor->at, cursor->at + length};
  cursor->at = payload->end;
  return true;
}

static bool holds_weights(const ProtobufCFieldDescriptor *field, Cursor payload) {
  return (field->type == PROTOBUF_C_TYPE_BYTES || (field->flags & PROTOBUF_C_FIELD_FLAG_PACKED) != 0) &&
         payload.end - payload.at > MOST_DATA_BYTES;
}

// Appends the fields that the message's type has, other than weights. Returns false if the bytes are no message.
static bool copy_message(Cursor cursor, const ProtobufCMessageDescriptor *type, GString *copy) {
  while (cursor.at < cursor.end) {
    const uint8_t *start = cursor.at;
    uint64_t tag;
    if (!take_varint(&cursor, &tag) || tag >> 3 == 0 || tag > UINT32_MAX) return false;
    const gssize tag_bytes = cursor.at - start;
    Cursor payload;
    if (!take_value(&cursor, (ProtobufCWireType)(tag & 7), &payload)) return false;
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field(type, (unsigned)(tag >> 3));
    if (field == NULL || holds_weights(field, payload)) continue;
    if (field->type != PROTOBUF_C_TYPE_MESSAGE) {
      g_string_append_len(copy, (const char *)start, cursor.at - start);
      continue;
    }
    g_string_append_len(copy, (const char *)start, tag_bytes);
    const size_t first = g_string_set_size(copy, copy->len + LENGTH_BYTES)->len;
    if ((tag & 7) != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED || !copy_message(payload, field->descriptor, copy))
      return false;
    for (int byte = 0; byte < LENGTH_BYTES; byte++)
      copy->str[first - LENGTH_BYTES + byte] =
          (char)(((copy->len - first) >> 7 * byte & 0x7f) | (byte < LENGTH_BYTES - 1 ? 0x80 : 0));
  }
  return true;
}

static const char *find_fault(const Onnx__Model *model, Cursor file) {
  static const char POINTER[] = "version https://git-lfs";
  if (file.at == file.end) return "the file is empty";
  if ((size_t)(file.end - file.at) >= strlen(POINTER) && memcmp(file.at, POINTER, strlen(POINTER)) == 0)
    return "this is a Git LFS pointer and not the model; fetch that with `git lfs pull`";
  if (model == NULL || !model->has_ir_version) return "this is not an ONNX model, or it is truncated or damaged";
  if (model->graph == NULL) return "the model has no graph, so the file may be truncated";
  return model->n_opset_import == 0 ? "the model names no operator set, so the file may be truncated" : NULL;
}

Onnx__Model *model_file_read(const char *path, GError **error) {
  if (!file_use_input(path, "the network", error)) return NULL;
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
    error_format(error, ERROR_INPUT, "%s: is a folder", path);
    return NULL;
  }
  g_autoptr(GError) failure = NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &failure);
  if (file == NULL) {
    error_format(error, ERROR_INPUT, "%s", failure->message);
    return NULL;
  }
  const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
  const Cursor whole = {bytes, bytes != NULL ? bytes + g_mapped_file_get_length(file) : NULL};
  g_autoptr(GString) copy = g_string_new(NULL);
  g_autoptr(Onnx__Model) model = copy_message(whole, &onnx__model__descriptor, copy)
                                     ? onnx__model__unpack(NULL, copy->len, (const uint8_t *)copy->str)
                                     : NULL;
  const char *fault = find_fault(model, whole);
  if (fault == NULL) return g_steal_pointer(&model);
  error_format(error, ERROR_INPUT, "%s: %s", path, fault);
  return NULL;
}

void model_file_free(Onnx__Model *model) { onnx__model__free_unpacked(model, NULL); }

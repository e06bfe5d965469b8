// The design's key table, and how its settings become a Design.
#include "scenario/design.h"

#include "settings/section.h"
#include "settings/spelling.h"

#include <string.h>

typedef struct {
  char name[MAX_KEY_NAME];
  double bytes;
  int path;
  const Setting *phase;
  bool has_bytes, has_path;
} Stream;

enum { PARAMS, CPU, ENGINE, PHASES, STREAMS };
#define MOST 1e30

#define REAL(key, in, from, default_text, member, text)                                                                \
  { key, KEY_REAL, in, from, MOST, KEY_EXPRESSION, default_text, .field = offsetof(Design, member), .help = (text) }
// A named phase's or stream's key is KEY_DERIVED, and its field is in the Phase or the Stream.
#define OF_PHASE(key, in, from, to, default_text, member, text)                                                        \
  {                                                                                                                    \
    "phases.NAME." key, KEY_REAL, in, from, to, KEY_DERIVED | KEY_EXPRESSION, default_text,                            \
        .field = offsetof(Phase, member), .help = (text)                                                               \
  }
#define AVAILABLE(key, resource) REAL("engine.resources." key, UNIT_NONE, 1, "none", resources[resource], "on the chip")
#define NEEDED(key, resource)                                                                                          \
  OF_PHASE("overhead." key, UNIT_NONE, 0, MOST, "0", overhead[resource], "that the kernel takes whatever its pipes"),  \
      OF_PHASE("pipe." key, UNIT_NONE, 0, MOST, "0", pipe[resource], "that one pipe takes at full width")

const char *const RESOURCE_NAMES[] = {"luts", "flip_flops", "dsps", "brams"};
static const char *const PATHS[] = {"pcie_in", "pcie_out", "lmem_read", "lmem_write", NULL};

static const char *const BOOLEANS[] = {"false", "true", NULL};

static const Key KEYS[] = {
    {"params.NAME", KEY_INTEGER, UNIT_NONE, -0x1p63, 0x1p63, KEY_DERIVED | KEY_EXPRESSION, "none",
     .help = "a named integer for use in expressions"},
    REAL("cpu.original", UNIT_SECONDS, 0, "none", original_seconds, "the whole job on the CPU; needed for speed-ups"),
    REAL("cpu.remaining", UNIT_SECONDS, 0, "0", remaining_seconds, "what stays on the CPU"),
    REAL("engine.clock", UNIT_HERTZ, 1, "none", clock, "of each kernel that has none of its own"),
    REAL("engine.pcie", UNIT_BYTES_PER_SECOND, 1, "none", pcie_rate, "the bandwidth of PCIe in each direction"),
    REAL("engine.lmem", UNIT_BYTES_PER_SECOND, 1, "none", lmem_rate, "that of the DRAM, for reads and writes together"),
    AVAILABLE("luts", RESOURCE_LUTS),
    AVAILABLE("flip_flops", RESOURCE_FLIP_FLOPS),
    AVAILABLE("dsps", RESOURCE_DSPS),
    AVAILABLE("brams", RESOURCE_BRAMS),
    {"engine.chunks", KEY_INTEGER, UNIT_NONE, 1, 1e9, 0, "1000", .field = offsetof(Design, chunks),
     .help = "the simulation streams each phase in this many equal chunks"},
    OF_PHASE("ticks", UNIT_NONE, 0, MOST, NULL, ticks, "the clock ticks that its kernel needs on one pipe"),
    OF_PHASE("clock", UNIT_HERTZ, 1, MOST, "engine.clock", clock, "its kernel's clock"),
    OF_PHASE("utilisation", UNIT_FRACTION, 1e-9, 1, "1", utilisation, "the share of ticks that do useful work"),
    {"phases.NAME.pipes", KEY_INTEGER, UNIT_NONE, 1, 1e15, KEY_DERIVED | KEY_EXPRESSION | KEY_AUTO,
     "the most that fit, or 1 if a pipe has no cost", .field = offsetof(Phase, pipes),
     .help = "copies of the pipeline"},
    {"phases.NAME.concurrent", KEY_CHOICE, .flags = KEY_DERIVED, .fallback = "false", .choices = BOOLEANS,
     .field = offsetof(Phase, concurrent),
     .help = "it runs at the same time as the phase before, and shares the chip and the links with it"},
    NEEDED("luts", RESOURCE_LUTS),
    NEEDED("flip_flops", RESOURCE_FLIP_FLOPS),
    NEEDED("dsps", RESOURCE_DSPS),
    NEEDED("brams", RESOURCE_BRAMS),
    OF_PHASE("full_bits", UNIT_NONE, 1, 4096, "64", full_bits,
             "the width of numbers for which bytes and costs are given"),
    OF_PHASE("bits", UNIT_NONE, 1, 4096, "its full_bits", bits, "their width on the engine"),
    OF_PHASE("compression", UNIT_NONE, 1, MOST, "1", compression, "the ratio by which its streams are compressed"),
    OF_PHASE("codec", UNIT_FRACTION, 0, MOST, "0", codec, "what compression adds to a pipe's cost"),
    {"streams.NAME.bytes", KEY_REAL, UNIT_BYTES, 0, MOST, KEY_DERIVED | KEY_EXPRESSION, NULL,
     .field = offsetof(Stream, bytes), .help = "what it carries, at full width and uncompressed"},
    {"streams.NAME.path", KEY_CHOICE, .flags = KEY_DERIVED, .choices = PATHS, .help = "where it flows"},
    {"streams.NAME.phase", KEY_TEXT, .flags = KEY_DERIVED, .fallback = "the only phase", .help = "in which it flows"},
};

const KeyTable DESIGN_KEYS = {.keys = KEYS, .count = G_N_ELEMENTS(KEYS)};

static bool store(const Setting *setting, Params *params, void *record, GError **error) {
  void *field = (char *)record + setting->key->field;
  if (setting->key->type == KEY_CHOICE) {
    *(bool *)field = setting->choice;
    return true;
  }
  return setting->key->type == KEY_INTEGER ? setting_integer(setting, params, field, error)
                                           : setting_real(setting, params, 0, field, error);
}

static Phase *find_phase(Design *design, const char *name) {
  for (Phase *phase = design->phases; phase < design->phases + design->phase_count; phase++)
    if (strcmp(phase->name, name) == 0) return phase;
  return NULL;
}

static bool refuse_phase(const Design *design, const char *name, const char *key, const char *cause, GError **error) {
  Nearest nearest = {.word = name};
  for (int p = 0; p < design->phase_count; p++)
    if (strcmp(design->phases[p].name, name) != 0) nearest_offer(&nearest, design->phases[p].name);
  error_format(error, ERROR_INPUT, "%s: %s", key, cause);
  nearest_suggest(&nearest, error);
  return false;
}

static bool complete_phase(const Design *design, Phase *phase, GError **error) {
  g_autofree char *key = g_strdup_printf("phases.%s", phase->name);
  if (phase->ticks < 0) return refuse_phase(design, phase->name, key, "needs its ticks", error);
  if (phase->concurrent && phase == design->phases)
    return error_set(error, ERROR_INPUT, "%s.concurrent: there is no phase before it", key);
  if (phase->bits == 0) phase->bits = phase->full_bits;
  if (phase->clock == 0) phase->clock = design->clock;
  if (phase->clock == 0) return error_set(error, ERROR_INPUT, "%s: needs a clock, its own or engine.clock", key);
  for (int resource = 0; resource < RESOURCES; resource++)
    if (design->resources[resource] == 0 && phase->overhead[resource] + phase->pipe[resource] > 0)
      return error_set(error, ERROR_INPUT, "%s: takes %s, so engine.resources.%s is required", key,
                       RESOURCE_NAMES[resource], RESOURCE_NAMES[resource]);
  return true;
}

static bool resolve_phases(Design *design, const Section *section, Params *params, GError **error) {
  design->phase_count = 0;
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    Phase *phase = find_phase(design, setting->name);
    if (phase == NULL) {
      if (design->phase_count == MAX_PHASES) return setting_refuse(setting, error, "more than %d phases", MAX_PHASES);
      phase = &design->phases[design->phase_count++];
      *phase = (Phase){.ticks = -1, .utilisation = 1, .full_bits = 64, .compression = 1};
      g_strlcpy(phase->name, setting->name, sizeof phase->name);
    }
    if (!store(setting, params, phase, error)) return false;
  }
  for (int p = 0; p < design->phase_count; p++)
    if (!complete_phase(design, &design->phases[p], error)) return false;
  return design->phase_count > 0 || error_set(error, ERROR_INPUT, "phases: is required, as in {main: {ticks: 1e6}}");
}

static bool add_stream(Design *design, const Stream *stream, GError **error) {
  g_autofree char *key = g_strdup_printf("streams.%s%s", stream->name, stream->phase != NULL ? ".phase" : "");
  if (!stream->has_bytes || !stream->has_path)
    return error_set(error, ERROR_INPUT, "streams.%s: needs its bytes and its path", stream->name);
  if (stream->phase == NULL && design->phase_count > 1)
    return error_set(error, ERROR_INPUT, "%s: needs its phase, since there are several", key);
  Phase *phase = stream->phase == NULL ? design->phases : find_phase(design, stream->phase->text->str);
  if (phase == NULL) return refuse_phase(design, stream->phase->text->str, key, "there is no such phase", error);
  const bool on_pcie = stream->path <= PATH_PCIE_OUT;
  if ((on_pcie ? design->pcie_rate : design->lmem_rate) == 0)
    return error_set(error, ERROR_INPUT, "streams.%s.path: needs engine.%s", stream->name, on_pcie ? "pcie" : "lmem");
  phase->bytes[stream->path] += stream->bytes;
  return true;
}

static bool resolve_streams(Design *design, const Section *section, Params *params, GError **error) {
  g_autoptr(GArray) streams = g_array_new(FALSE, TRUE, sizeof(Stream));
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    guint place = 0;
    while (place < streams->len && strcmp(g_array_index(streams, Stream, place).name, setting->name) != 0) place++;
    g_array_set_size(streams, MAX(streams->len, place + 1));
    Stream *stream = &g_array_index(streams, Stream, place);
    g_strlcpy(stream->name, setting->name, sizeof stream->name);
    if (setting->key->type == KEY_TEXT) {
      stream->phase = setting;
    } else if (setting->key->type == KEY_CHOICE) {
      stream->path = setting->choice;
      stream->has_path = true;
    } else if (!(stream->has_bytes = store(setting, params, stream, error))) {
      return false;
    }
  }
  for (guint s = 0; s < streams->len; s++)
    if (!add_stream(design, &g_array_index(streams, Stream, s), error)) return false;
  return true;
}

static bool resolve(void *document, const Section *sections, int scopes G_GNUC_UNUSED, unsigned changed G_GNUC_UNUSED,
                    GError **error) {
  memset(document, 0, offsetof(Design, phases)); // a sweep's last point may have set more keys
  Params params;
  params_init(&params, &sections[PARAMS], &KEYS[0]);
  if (!params_check(&params, error)) return false;
  for (int section = CPU; section <= ENGINE; section++)
    for (guint s = 0; s < sections[section].settings->len; s++)
      if (!store(section_at(&sections[section], s), &params, document, error)) return false;
  return resolve_phases(document, &sections[PHASES], &params, error) &&
         resolve_streams(document, &sections[STREAMS], &params, error);
}

const DocumentKind DESIGN_KIND = {.name = "design", .keys = &DESIGN_KEYS, .size = sizeof(Design), .resolve = resolve};

bool design_is_in(const char *path) {
  g_autoptr(Node) root = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? node_parse_file(path, NULL) : NULL;
  for (int c = 0; root != NULL && root->kind == NODE_MAP && c < node_count(root); c++)
    if (g_str_has_prefix(node_child(root, c)->key, "phases")) return true;
  return false;
}

static void describe(json_t *object, const char *key, const Key *row, const void *record) {
  const void *field = (const char *)record + row->field;
  json_object_set_new(object, key,
                      row->type == KEY_CHOICE    ? json_boolean(*(const bool *)field)
                      : row->type == KEY_INTEGER ? json_integer(*(const int64_t *)field)
                                                 : json_real(*(const double *)field));
}

json_t *design_to_json(const Design *design) {
  json_t *object = json_object();
  for (const Key *key = KEYS; key < KEYS + G_N_ELEMENTS(KEYS); key++)
    if (!(key->flags & KEY_DERIVED)) describe(object, key->name, key, design);
  for (const Phase *phase = design->phases; phase < design->phases + design->phase_count; phase++) {
    for (const Key *key = KEYS; key < KEYS + G_N_ELEMENTS(KEYS); key++) {
      g_autofree char *name = g_str_has_prefix(key->name, "phases.") ? key_spell(key, phase->name) : NULL;
      if (name != NULL) describe(object, name, key, phase);
    }
    for (int path = 0; path < STREAM_PATHS; path++) {
      g_autofree char *name = g_strdup_printf("phases.%s.%s_bytes", phase->name, PATHS[path]);
      json_object_set_new(object, name, json_real(phase->bytes[path]));
    }
  }
  return object;
}

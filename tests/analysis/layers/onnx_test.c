#include "analysis/layers/layer_scenario.h"
#include "analysis/layers/onnx/graph.h"
#include "support/evaluate.h"
#include "support/onnx_model.h"
#include "support/program.h"
#include "support/scratch.h"

#include <sys/mman.h>
#include <unistd.h>

// One blocking core with free commands, a byte a cycle on the bus and room for all: no schedule beats moving each array
// once. So a layer takes its bytes + 3 × its multiply-accumulates (5 if depthwise) + 7 × its other operations.
#define PLAIN "platform: {cores: 1, scratchpad: {size: 1MiB}, bus: {per_byte: 1}}\nschedule: {buffers: 1}\n"
#define LAYERS                                                                                                         \
  "dmatile layers net.onnx plain.yaml --mac-cycles 3 --depthwise-cycles 5 --elementwise-cycles 7 --format csv"
#define LIST "dmatile layers net.onnx --list --format csv"

static Scratch *folder_with(const char *description) {
  Scratch *folder = scratch_new();
  g_autoptr(GByteArray) model = onnx_model(description);
  g_autofree char *path = scratch_path(folder, "net.onnx");
  ck_assert(g_file_set_contents(path, (const char *)model->data, model->len, NULL));
  scratch_write(folder, "plain.yaml", PLAIN);
  return folder;
}

// The totals of a network, in bytes and cycles, and the shape of its last node's output.
static const struct {
  const char *model, *output;
  double macs, read, written, computing;
} NETWORKS[] = {
    // Padding counts as work, and is not moved.
    {"input X 1x2x5x7; weight W 4x2x3x3; weight B 4; Conv X,W,B Y pads=1,1,1,1 strides=2,2", "1x4x3x4", 48 * 18,
     4 * (70 + 72 + 4), 4 * 48, 3 * 48 * 18 + 7 * 48},
    {"input X 2x4x9; weight W 6x2x3; Conv X,W Y group=2 dilations=2,", "2x6x5", 60 * 6, 4 * (72 + 36), 4 * 60, 3 * 360},
    {"input X 1x3x4x4; weight W 6x1x3x3; Conv X,W Y group=3 auto_pad=SAME_UPPER", "1x6x4x4", 96 * 9, 4 * (48 + 54),
     4 * 96, 5 * 96 * 9},
    {"input X 2x4x3x4x5; weight W 2x2x2x2x2; Conv X,W Y group=2", "2x2x2x3x4", 96 * 16, 4 * (480 + 32), 4 * 96,
     3 * 96 * 16},
    {"input X 1x2x4x4 2; weight W 3x2x3x3 3; ConvInteger X,W Y", "1x3x2x2", 12 * 18, 32 + 54, 4 * 12, 3 * 216},
    {"input X 1x2x4x4 2; weight W 3x2x3x3 3; weight s 1; weight z 1 2; QLinearConv X,s,z,W,s,z,s,z Y", "1x3x2x2", 216,
     32 + 54, 12, 3 * 216},
    {"input A 7x3; weight B 5x7; weight C 5; Gemm A,B,C Y transA=1 transB=1", "3x5", 105, 4 * (21 + 35 + 5), 4 * 15,
     3 * 105 + 7 * 15},
    {"input A 2x1x3x4 16; input B 5x4x6 16; MatMul A,B Y", "2x5x3x6", 180 * 4, 2 * (24 + 120), 2 * 180, 3 * 720},
    {"input A 4; input B 2x4x6; MatMul A,B Y", "2x6", 48, 4 * (4 + 48), 4 * 12, 3 * 48},
    {"input A 3x4 2; weight B 4x2 3; MatMulInteger A,B Y", "3x2", 24, 12 + 8, 4 * 6, 3 * 24},
    // The last window has one of its three rows and columns outside.
    {"input X 1x2x6x6; MaxPool X Y kernel_shape=3,3 strides=2,2 ceil_mode=1", "1x2x3x3", 0, 4 * 72, 4 * 18, 7 * 18 * 9},
    {"input X 2x3x4x4; GlobalAveragePool X Y", "2x3x1x1", 0, 4 * 96, 4 * 6, 7 * 96},
    {"input X 2x3x4; ReduceMean X Y axes=-2, keepdims=0", "2x4", 0, 4 * 24, 4 * 8, 7 * 24},
    // Nothing reads the indices, and x × x gets x once.
    {"input X 1x2x4x4; MaxPool X Y,I kernel_shape=2,2 strides=2,2", "1x2x2x2", 0, 4 * 32, 4 * 8, 7 * 32},
    {"input X 2x3; Mul X,X Y", "2x3", 0, 4 * 6, 4 * 6, 7 * 6},
    {"input X 2x1x4; input Z 3x1; Add X,Z Y", "2x3x4", 0, 4 * (8 + 3), 4 * 24, 7 * 24},
    {"input X 2x3x4; weight S 3; BatchNormalization X,S,S,S,S Y", "2x3x4", 0, 4 * (24 + 6), 4 * 24, 7 * 24},
    {"input X 2x3x4; Softmax X Y axis=1", "2x3x4", 0, 4 * 24, 4 * 24, 7 * 4 * 24},
    {"input X 5x8; weight G 8; LayerNormalization X,G,G Y", "5x8", 0, 4 * (40 + 16), 4 * 40, 7 * 4 * 40},
    // A row of 2 MB does not fit, and so is read twice.
    {"input X 1x500000; Softmax X Y", "1x500000", 0, 2 * 2e6, 2e6, 7 * 4 * 5e5},
    {"input X 2x3x4; Transpose X Y perm=2,0,1", "4x2x3", 0, 96, 96, 0},
    {"input X 4x6; values a 1; values b 4; values c 1; Slice X,a,b,c Y", "4x3", 0, 48, 48, 0},
    {"input X 2x3; values p 0,1,1,2; Pad X,p Y", "3x6", 0, 24, 72, 0},
    {"input X 2x3; input Z 2x1; Concat X,Z Y axis=1", "2x4", 0, 32, 32, 0},
    {"input X 1x2x3x3; values s 1,2,6,6; Resize X,,,s Y", "1x2x6x6", 0, 72, 288, 7 * 72},
    {"weight E 100x8; input I 1x5 7; Gather E,I Y", "1x5x8", 0, 160, 160, 0},
    // None of these moves data.
    {"input X 1x6x1x1; input Z 1x2x1x1; Concat X,Z C axis=1; Transpose C T perm=0,2,3,1; Flatten T F; Split F P,Q "
     "axis=1; "
     "values s 2,-1; Reshape P,s R; Dropout R Y",
     "2x2", 0, 0, 0, 0},
    // The new shape is worked out from the old one.
    {"input X 2x3x4; Shape X S; values i 0; Gather S,i N; values m -1; values two 2; Mul N,two D; Concat D,m Z axis=0; "
     "Reshape X,Z R; Relu R Y",
     "4x6", 0, 96, 96, 7 * 24},
    // A residual block's end, with x × sigmoid(x), is one nest. Only Y is written.
    {"input X 1x2x4x4; weight W 2x2x1x1; Conv X,W C; Add C,X A; Sigmoid A S; Mul A,S Y", "1x2x4x4", 64,
     4 * (32 + 4 + 32), 4 * 32, 3 * 64 + 7 * 3 * 32},
    // C has a user outside its nest, and so is written too.
    {"input X 4x2; weight W 2x2; MatMul X,W C; Relu C R; MatMul C,W D; Add D,R Y", "4x2", 32, 4 * (12 + 12 + 8),
     4 * (16 + 8), 3 * 32 + 7 * 16},
    // Operands that are quantised cross the bus as bytes, and so does the result.
    {"input X 4x2 2; weight W 2x3 3; weight s 1; DequantizeLinear X,s A; DequantizeLinear W,s B; MatMul A,B C; "
     "QuantizeLinear C,s Y",
     "4x3", 24, 8 + 6, 12, 3 * 24 + 7 * 12},
};

START_TEST(a_network_has_the_work_that_its_operators_define) {
  g_autoptr(Scratch) folder = folder_with(NETWORKS[_i].model);
  g_autofree char *list = program_output(folder, LIST), *csv = program_output(folder, LAYERS);
  const int total = csv_text_rows(list);
  assert_csv_cell(list, total - 1, "output", NETWORKS[_i].output);
  assert_csv_cell(csv, total, "layer", "total");
  assert_close(csv_text_number(csv, total, "macs"), NETWORKS[_i].macs);
  assert_close(csv_text_number(csv, total, "read_bytes"), NETWORKS[_i].read);
  assert_close(csv_text_number(csv, total, "written_bytes"), NETWORKS[_i].written);
  assert_close(csv_text_number(csv, total, "makespan_cycles"),
               NETWORKS[_i].read + NETWORKS[_i].written + NETWORKS[_i].computing);
}
END_TEST

#define DENSE "input X 4x2; weight W 2x3; MatMul X,W C; Relu C Y"

START_TEST(options_set_the_widths_and_turn_fusion_off) {
  g_autoptr(Scratch) folder = folder_with(DENSE);
  g_autofree char *fused = program_output(folder, LAYERS " --element 1");
  assert_csv_cell(fused, 1, "message", "fused into C");
  assert_close(csv_text_number(fused, 2, "read_bytes"), 8 + 6);
  g_autofree char *apart = program_output(folder, LAYERS " --element 1 --no-fusion");
  assert_close(csv_text_number(apart, 2, "read_bytes"), 8 + 6 + 12);
  assert_close(csv_text_number(apart, 2, "written_bytes"), 2 * 12);
  g_auto(Ran) narrow = program_run(folder, LAYERS " --element 1 --set platform.scratchpad.size=5");
  assert_contains(narrow.out, "would do is 6 bytes");
  g_auto(Ran) wide = program_run(folder, LAYERS " --element 1 --accumulator 8 --set platform.scratchpad.size=5");
  assert_contains(wide.out, "would do is 10 bytes");
}
END_TEST

START_TEST(a_symbolic_dimension_is_set_or_refused_by_name) {
  g_autoptr(Scratch) folder = folder_with("input X batchx?x2; weight W 2x3; MatMul X,W Y");
  g_auto(Ran) open = program_run(folder, LIST);
  assert_fails(open, 2, "net.onnx: the dimension 'batch' of the input 'X' has no size");
  g_auto(Ran) unnamed = program_run(folder, LIST " --dim batch=5");
  assert_fails(unnamed, 2, "--dim 'X.1=1'");
  g_autofree char *csv = program_output(folder, LIST " --dim batch=5 --dim X.1=4");
  assert_csv_cell(csv, 0, "macs", "120");
  g_auto(Ran) misspelt = program_run(folder, LIST " --dim batch=5 --dim X.1=4 --dim bacth=1");
  assert_fails(misspelt, 2, "no input has a symbolic dimension 'bacth'");
}
END_TEST

static const char *const FAULTS[][2] = {
    {"Wavelet X T", "the operator 'Wavelet' is not supported"},
    {"weight V 3x3; MatMul X,V T", "the shapes 4x2 and 3x3 cannot be multiplied"},
    {"input S 2 7; Reshape X,S T", "known only at run time"},
    {"values S 3,-1; Reshape X,S T", "the shape 4x2 cannot become 3x2"},
    {"Add X,Q T", "nothing before it makes its input 'Q'"},
    {"Softmax X T axis=2", "there is no axis 2 among 2 dimensions"},
};

// The next layer goes by the shape that the file records.
START_TEST(a_node_that_cannot_run_has_an_error_row) {
  g_autofree char *model = g_strdup_printf("input X 4x2; weight W 2x3; record T 4x2; %s; MatMul T,W Y", FAULTS[_i][0]);
  g_autoptr(Scratch) folder = folder_with(model);
  g_auto(Ran) ran = program_run(folder, LAYERS);
  assert_fails(ran, 1, "incomplete: 1 of 2 layers");
  assert_csv_cell(ran.out, 0, "status", "error");
  assert_contains(ran.out, FAULTS[_i][1]);
  assert_csv_cell(ran.out, 1, "macs", "24");
}
END_TEST

static const char *const FILES[][2] = {
    {"echo 'Layer,M,N,K' >net.onnx", "not an ONNX model"},
    {": >net.onnx", "the file is empty"},
    {"echo 'version https://git-lfs.github.com/spec/v1' >net.onnx", "Git LFS pointer"},
    {"truncate -s -10 net.onnx", "truncated"},
    {"rm net.onnx", "No such file"},
};

START_TEST(a_foreign_file_is_refused) {
  g_autoptr(Scratch) folder = folder_with(DENSE);
  g_auto(Ran) ran = program_run(folder, "%s; " LIST, FILES[_i][0]);
  assert_fails(ran, 2, FILES[_i][1]);
  assert_contains(ran.err, "net.onnx");
}
END_TEST

// The weights are 64 MB, and the process may hold 48 MB of data of its own.
START_TEST(weights_take_no_memory) {
  g_autoptr(Scratch) folder = folder_with("input X 1x4096; weight W 4096x4096; MatMul X,W Y");
  g_autofree char *csv = program_output(folder, "[ -n \"$ASAN_OPTIONS\" ] || ulimit -d 48000; " LIST);
  assert_csv_cell(csv, 0, "macs", "16777216");
}
END_TEST

static GArray *read_bytes(const GByteArray *bytes, guint length, GError **error) {
  const int file = memfd_create("model", 0);
  ck_assert(write(file, bytes->data, length) == length);
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(NamedSize));
  GArray *layers = graph_read(path, sizes, &(LayerCosts){.mac_cycles = 1, .core_bytes = 1000}, error);
  close(file);
  return layers;
}

START_TEST(every_truncation_is_refused) {
  g_autoptr(GByteArray) model = onnx_model(NETWORKS[0].model);
  for (guint length = 0; length <= model->len; length++) {
    g_autoptr(GArray) layers = read_bytes(model, length, NULL);
    ck_assert((layers != NULL) == (length == model->len));
  }
}
END_TEST

START_TEST(a_mutated_file_is_read_or_refused) {
  enum { MUTATIONS = 6000 };
  static Scenario base, nest;
  base = scenario_from_yaml(PLAIN "kernel: {preset: fetch, loops: {i: 1}}");
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int refused = 0, loaded = 0;
  for (int mutation = 0; mutation < MUTATIONS; mutation++) {
    g_autoptr(GByteArray) model = onnx_model(NETWORKS[mutation % G_N_ELEMENTS(NETWORKS)].model);
    for (int changes = g_rand_int_range(random, 1, 4); changes > 0; changes--)
      model->data[g_rand_int_range(random, 0, (int)model->len)] =
          (guint8)g_rand_int_range(random, 0, g_rand_boolean(random) ? 8 : 256);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) layers = read_bytes(model, model->len, &error);
    ck_assert(layers != NULL ? error == NULL : error->code == ERROR_INPUT);
    refused += layers == NULL;
    const char *kernel = layers != NULL ? g_array_index(layers, Layer, 0).kernel : NULL;
    loaded += kernel != NULL && layer_scenario(kernel, &base, &nest, NULL);
  }
  ck_assert(refused > MUTATIONS / 10 && loaded > MUTATIONS / 10);
}
END_TEST

// A bottleneck block of real size, on a hundred cores: 56² × (256 × 64 + 9 × 64² + 64 × 256) multiply-accumulates.
START_TEST(a_real_block_runs_on_a_preset) {
  g_autoptr(Scratch) folder = folder_with("input X 1x256x56x56 16; input U 64x256x1x1 16; input V 64x64x3x3 16; input "
                                          "W 256x64x1x1 16; Conv X,U A; Relu A B; "
                                          "Conv B,V C pads=1,1,1,1; Relu C D; Conv D,W E; Add E,X F; Relu F Y");
  g_autofree char *csv = program_output(
      folder, "dmatile layers net.onnx --off-chip --set platform.preset=blackhole --mac-cycles 0.01 --format csv");
  assert_close(csv_text_number(csv, 7, "macs"), 56 * 56 * (2 * 256 * 64 + 9 * 64 * 64));
  ck_assert_double_ge(csv_text_number(csv, 7, "written_bytes"), 2 * 56 * 56 * (64 + 64 + 256));
  ck_assert_double_ge(csv_text_number(csv, 7, "makespan_cycles"), csv_text_number(csv, 7, "macs") * 0.01 / 130);
}
END_TEST

#define WITH_MIDDLE " --set 'platform.middle={size: 1MiB, per_byte: 0.125}' --set schedule.middle.tile=none"
#define TWO_PRODUCTS                                                                                                   \
  "input X 8x16; weight V 16x32; weight W 16x4; values S 16,16; MatMul X,V T; Relu T R; Reshape R,S U; MatMul U,W Y"

// X, V and W have 128 + 512 + 64 elements, R has 256, and Y has 64.
START_TEST(an_intermediate_stays_on_chip_and_run_reproduces_the_program) {
  g_autoptr(Scratch) folder = folder_with(TWO_PRODUCTS);
  g_autofree char *csv = program_output(folder, LAYERS WITH_MIDDLE " -o net.yaml");
  const double cycles = 4 * (704 + 64) + 2 * 4 * 256 * 0.125 + 3 * (4096 + 1024) + 7 * 256;
  assert_csv_cell(csv, 0, "message", "output stays on chip");
  assert_close(csv_text_number(csv, 4, "read_bytes"), 4 * 704);
  assert_close(csv_text_number(csv, 4, "written_bytes"), 4 * 64);
  ck_assert_double_eq_tol(csv_text_number(csv, 4, "makespan_cycles"), cycles, 2 * 4 * 256 * 0.125);
  assert_close(csv_text_number(csv, 4, "layer_by_layer_bytes"), 4 * (704 + 64 + 4 * 256));
  g_autofree char *run = program_output(folder, "dmatile run net.yaml --format csv");
  assert_close(csv_text_number(run, 2, "makespan_cycles"), csv_text_number(csv, 4, "makespan_cycles"));
  assert_close(csv_text_number(run, 2, "written_bytes"), 4 * 64);
  g_autofree char *off = program_output(folder, LAYERS WITH_MIDDLE " --off-chip");
  assert_close(csv_text_number(off, 4, "written_bytes"), 4 * (256 + 64));
}
END_TEST

START_TEST(what_the_network_gives_out_or_reads_in_parts_goes_off_chip) {
  static const char *const MODELS[] = {TWO_PRODUCTS "; output Y; output U",
                                       TWO_PRODUCTS "; Split R P,Q axis=0; output Y; output P"};
  for (size_t model = 0; model < G_N_ELEMENTS(MODELS); model++) {
    g_autoptr(Scratch) folder = folder_with(MODELS[model]);
    g_autofree char *csv = program_output(folder, LAYERS WITH_MIDDLE);
    assert_close(csv_text_number(csv, csv_text_rows(csv) - 1, "written_bytes"), 4 * (256 + 64));
  }
}
END_TEST

// The second layer takes the first's 6 × 6 × 4 outputs with padding, and the third has other channels.
START_TEST(a_topology_file_keeps_outputs_on_chip_on_request) {
  g_autoptr(Scratch) folder = folder_with(TWO_PRODUCTS);
  scratch_write(folder, "net.csv",
                "Layer,H,W,R,S,C,Filters,Stride\na.b,8,8,3,3,2,4,1\na.b,8,8,3,3,4,5,1\nc.1,6,6,1,1,3,2,1\n");
  const char *const command =
      "dmatile layers net.csv plain.yaml --element 1 --mac-cycles 1 --format csv -o net.yaml" WITH_MIDDLE;
  for (int on_chip = 0; on_chip < 2; on_chip++) {
    g_autofree char *csv = program_output(folder, "%s %s", command, on_chip ? "--on-chip" : "");
    g_autofree char *run = program_output(folder, "dmatile run net.yaml --format csv");
    assert_close(csv_text_number(csv, 3, "written_bytes"), 36 * (!on_chip * 4 + 5 + 2));
    assert_close(csv_text_number(run, 3, "makespan_cycles"), csv_text_number(csv, 3, "makespan_cycles"));
    assert_csv_cell(run, 1, "stage", "a_b_2");
  }
}
END_TEST

START_TEST(the_network_is_not_written_over) {
  g_autoptr(Scratch) folder = folder_with("input X 2x3; Relu X Y");
  g_auto(Ran) ran =
      program_run(folder, "cp net.onnx copy && " LAYERS " -o net.onnx; status=$?; cmp net.onnx copy && exit $status");
  assert_fails(ran, 2, "the network");
}
END_TEST

Suite *onnx_suite(void) {
  Suite *suite = suite_create("onnx");
  TCase *tests = tcase_create("onnx");
  tcase_add_loop_test(tests, a_network_has_the_work_that_its_operators_define, 0, G_N_ELEMENTS(NETWORKS));
  tcase_add_test(tests, options_set_the_widths_and_turn_fusion_off);
  tcase_add_test(tests, a_symbolic_dimension_is_set_or_refused_by_name);
  tcase_add_loop_test(tests, a_node_that_cannot_run_has_an_error_row, 0, G_N_ELEMENTS(FAULTS));
  tcase_add_loop_test(tests, a_foreign_file_is_refused, 0, G_N_ELEMENTS(FILES));
  tcase_add_test(tests, weights_take_no_memory);
  tcase_add_test(tests, every_truncation_is_refused);
  tcase_add_test(tests, a_mutated_file_is_read_or_refused);
  tcase_add_test(tests, a_real_block_runs_on_a_preset);
  tcase_add_test(tests, an_intermediate_stays_on_chip_and_run_reproduces_the_program);
  tcase_add_test(tests, what_the_network_gives_out_or_reads_in_parts_goes_off_chip);
  tcase_add_test(tests, a_topology_file_keeps_outputs_on_chip_on_request);
  tcase_add_test(tests, the_network_is_not_written_over);
  suite_add_tcase(suite, tests);
  return suite;
}

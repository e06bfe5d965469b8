#include "analysis/layers/topology.h"
#include "support/evaluate.h"
#include "support/scratch.h"

#define HEADER "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, Strides,"

static GArray *read_text(const char *text, GError **error) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "net.csv", text);
  g_autofree char *path = scratch_path(folder, "net.csv");
  return topology_read(path, error);
}

static GArray *read_good(const char *text) {
  g_autoptr(GError) error = NULL;
  GArray *layers = read_text(text, &error);
  ck_assert_msg(layers != NULL, "%s", error->message);
  return layers;
}

static const Layer *layer_at(const GArray *layers, guint number) {
  ck_assert_uint_lt(number, layers->len);
  return &g_array_index(layers, Layer, number);
}

static const char *const SAME_TWO_LAYERS[] = {
    HEADER "\na,20,30,3,5,2,4,2,\na,9,9,1,1,4,8,1,\n",
    "\xEF\xBB\xBF" HEADER "\r\na,20,30,3,5,2,4,2,\r\na,9,9,1,1,4,8,1",
    "layer,\xC2\xA0IFMAP Width,\xC2\xA0IFMAP Width,fh,fw,c,f,s\n\ta ,20\t, 30,\xC2\xA0 "
    "3,5,2,4,2,\na,9,9,1,1,4,8,1,,,,\n",
    HEADER "\n\n,,,,,,,,\nEncoder,\na,20,30,3,5,2,4,2,\nDecoder\n" HEADER "\n# the end, nearly\na,9,9,1,1,4,8,1,\n",
    "My network\n\nname;h;w;r;s;c;f;stride\na;20;30;3;5;2;4;2\na;9;9;1;1;4;8;1\n",
    "name\th\tw\tr\ts\tc\tf\tstride\na\t20\t30\t3\t5\t2\t4\t2\na\t9.0\t9\t1\t1\t4\t8\t1\n",
    "a,20,30,3,5,2,4,2,\na,9,9,1,1,4,8,1,\n",
};

START_TEST(files_as_people_save_them_give_the_same_layers) {
  g_autoptr(GArray) layers = read_good(SAME_TWO_LAYERS[_i]);
  ck_assert_uint_eq(layers->len, 2);
  const Shape first = {FORM_CONVOLUTION, 20, 30, 3, 5, 2, 4, 2, 2, .batch = 1};
  const Shape second = {FORM_CONVOLUTION, 9, 9, 1, 1, 4, 8, 1, 1, .batch = 1};
  ck_assert_mem_eq(&layer_at(layers, 0)->shape, &first, sizeof first);
  ck_assert_mem_eq(&layer_at(layers, 1)->shape, &second, sizeof second);
  ck_assert_str_eq(layer_at(layers, 0)->name, "a");
  ck_assert_ptr_null(layer_at(layers, 0)->not_modelled);
}
END_TEST

START_TEST(an_output_size_is_rounded_up) {
  g_autoptr(GArray) layers = read_good(HEADER "\nc,224,223,7,7,3,64,2,\n");
  const Shape *shape = &layer_at(layers, 0)->shape;
  ck_assert_int_eq(shape_output_height(shape), 110); // 217 / 2 is 108.5, so 109 strides and the first window
  ck_assert_int_eq(shape_output_width(shape), 109);  // 216 / 2 + 1
  ck_assert_int_eq(shape_macs(shape), 110 * 109 * 7 * 7 * 3 * 64);
}
END_TEST

START_TEST(products_take_a_batch_and_report_sparsity) {
  g_autoptr(GArray) layers = read_good("L,m,n,k,Sparsity,BATCH size,\nDP,3,5,16,2:4,6,\nb,1,2,3,1:1,,\n");
  const Shape shape = {FORM_PRODUCT, .m = 3, .n = 5, .k = 16, .batch = 6};
  ck_assert_mem_eq(&layer_at(layers, 0)->shape, &shape, sizeof shape);
  ck_assert_int_eq(shape_macs(&shape), 1440);
  ck_assert_str_eq(layer_at(layers, 0)->not_modelled, "Sparsity 2:4");
  ck_assert_int_eq(layer_at(layers, 1)->shape.batch, 1);
  ck_assert_ptr_null(layer_at(layers, 1)->not_modelled);
}
END_TEST

START_TEST(further_columns_are_honoured_or_reported) {
  g_autoptr(GArray) layers =
      read_good(HEADER "Stride width,Groups\nx_DP,9,9,3,3,4,1,2,3,2,#note\nx_dp,9,9,3,3,4,1,2\n");
  ck_assert_int_eq(layer_at(layers, 0)->shape.form, FORM_DEPTHWISE);
  ck_assert_int_eq(layer_at(layers, 0)->shape.stride_width, 3);
  ck_assert_str_eq(layer_at(layers, 0)->not_modelled, "Groups 2; #note");
  ck_assert_int_eq(layer_at(layers, 1)->shape.form, FORM_CONVOLUTION);
  ck_assert_int_eq(layer_at(layers, 1)->shape.stride_width, 2);
}
END_TEST

static const char *const REFUSED[][2] = {
    {HEADER "\nok,1,1,1,1,1,1,1\nbad,1,B,1,1,1,1,1\n", "net.csv:3: row 3 (bad), column 3 (IFMAP Width): 'B' is not"},
    {HEADER "\nbad,1,1,1,,1 2,2,1\n", "row 2 (bad), column 5 (Filter Width): is empty"},
    {HEADER "\nbad,1,1,1,1,1,1\n", "column 8 (Strides): is empty"},
    {HEADER "\nbad,4,4,1.5,1,1,1,1\n", "'1.5' is not a whole number"},
    {"L,M,N,K\nbad,1,-2,3\n", "column 3 (N): '-2' is not"},
    {"L,M,N,K\nbad,1,2,1e30\n", "column 4 (K): '1e30' is too large"},
    {"K,N,M,Layer\n1,2,3,a\n", "column 4 (Layer) must come first"},
    {"L,M,N,K,Batch\nbad,1,2,3,many\n", "column 5 (Batch): 'many' is not"},
    {HEADER "\nOnly a title,\n", "has no layers"},
};

START_TEST(a_bad_size_refuses_the_file) {
  g_autoptr(GError) error = NULL;
  ck_assert_ptr_null(read_text(REFUSED[_i][0], &error));
  ck_assert_int_eq(error->code, ERROR_INPUT);
  assert_contains(error->message, REFUSED[_i][1]);
}
END_TEST

Suite *topology_suite(void) {
  Suite *suite = suite_create("topology");
  TCase *cases = tcase_create("reading");
  tcase_add_loop_test(cases, files_as_people_save_them_give_the_same_layers, 0, G_N_ELEMENTS(SAME_TWO_LAYERS));
  tcase_add_test(cases, an_output_size_is_rounded_up);
  tcase_add_test(cases, products_take_a_batch_and_report_sparsity);
  tcase_add_test(cases, further_columns_are_honoured_or_reported);
  tcase_add_loop_test(cases, a_bad_size_refuses_the_file, 0, G_N_ELEMENTS(REFUSED));
  suite_add_tcase(suite, cases);
  return suite;
}

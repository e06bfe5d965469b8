#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

static const char *const FILES[][2] = {
    {"platform.scratchpad.size,note\n128KiB,2KiB\n512,x\n,y\n",
     "platform.scratchpad.size,note\n131072,2KiB\n512,x\n,y\n"},
    {"platform.bus.per_byte,platform.clock\n16GB/s,1.5GHz\n500MB/s,2e9\n",
     "platform.bus.per_byte,platform.clock\n16000000000,1500000000\n500000000,2000000000\n"},
    // A plain number here is in cycles a byte, so it cannot stand beside a rate.
    {"platform.bus.per_byte,a.b\n16GB/s,10%\n0.25,0.5\n", "platform.bus.per_byte,a.b\n16GB/s,0.1\n0.25,0.5\n"},
    {"schedule.tile.i,message\n1e3,'=1+1\nauto,\"a, b\"\n", "schedule.tile.i,message\n1e3,'=1+1\nauto,\"a, b\"\n"},
};

START_TEST(a_column_of_one_unit_becomes_numbers) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "r.csv", FILES[_i][0]);
  g_autofree char *plain = program_output(folder, "dmatile numbers - <r.csv");
  ck_assert_str_eq(plain, FILES[_i][1]);
}
END_TEST

START_TEST(the_input_is_not_replaced) {
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "r.csv", FILES[0][0]);
  g_auto(Ran) ran = program_run(folder, "dmatile numbers r.csv -o r.csv");
  assert_fails(ran, 2, "r.csv");
}
END_TEST

Suite *plain_numbers_suite(void) {
  Suite *suite = suite_create("plain_numbers");
  TCase *cases = tcase_create("plain_numbers");
  tcase_add_loop_test(cases, a_column_of_one_unit_becomes_numbers, 0, G_N_ELEMENTS(FILES));
  tcase_add_test(cases, the_input_is_not_replaced);
  suite_add_tcase(suite, cases);
  return suite;
}

#include "support/evaluate.h"
#include "support/program.h"
#include "support/scratch.h"

#define SMALL "--size 4 --processors 2 --from 'BLOCK,*' --to '*,BLOCK'"

enum { AAPAIR, AABLK, DMRLE, DMRLEC };

// With n = 1024 on 4 processors. A message of r runs longer than one element is 2r triples: the start, r runs and the
// r - 1 jumps between them.
static const struct {
  const char *arguments;
  double pairs, blocks, triples;
} COUNTS[] = {
    {"scenarios/relations/rows-to-columns-1024.yaml --analytic", 1 << 20, 16 * 256, 16 * 2 * 256},
    {"--size 1024 --processors 4 --from 'BLOCK,*' --to 'CYCLIC,*'", 1 << 20, 16 * 64, 16 * 2 * 64},
    // Four messages, each of 1024 strided runs.
    {"--size 1024 --processors 4 --from '*,CYCLIC' --to 'CYCLIC,*' --transpose", 1 << 20, 1 << 20, 4 * 2 * 1024},
    // Each quarter goes whole to one processor, and is contiguous at both ends.
    {"--size 1024 --grid 2x2 --from 'BLOCK,BLOCK' --to 'BLOCK,BLOCK'", 1 << 20, 4, 4 * 2},
    // Each quarter is two messages of 256 rows.
    {"--size 1024 --grid 2x2 --to-grid 4x1 --from 'BLOCK,BLOCK' --to 'BLOCK,BLOCK'", 1 << 20, 8 * 256, 8 * 2 * 256},
    // 2^32 pairs, which would take 64 GiB to hold.
    {"--size 65536 --processors 4 --from 'BLOCK,*' --to '*,BLOCK'", 0x1p32, 16 * 16384, 16 * 2 * 16384},
};

START_TEST(entries_are_summed_over_all_messages) {
  g_autofree char *csv = program_output(NULL, "dmatile relation %s --format csv", COUNTS[_i].arguments);
  ck_assert_int_eq(csv_text_rows(csv), 4);
  ck_assert_double_eq(csv_text_number(csv, AAPAIR, "entries"), COUNTS[_i].pairs);
  ck_assert_double_eq(csv_text_number(csv, AABLK, "entries"), COUNTS[_i].blocks);
  ck_assert_double_eq(csv_text_number(csv, DMRLE, "entries"), COUNTS[_i].triples);
  ck_assert_double_eq(csv_text_number(csv, DMRLEC, "entries"), COUNTS[_i].triples);
  assert_csv_cell(csv, COUNTS[_i].blocks == 4 ? AABLK : DMRLEC, "smallest", "yes");
}
END_TEST

START_TEST(a_file_of_pairs_is_sorted_into_messages) {
  // Processor 0 sends itself (0,4) (1,5) (2,6), one block and two triples, and sends processor 1 one pair.
  g_autoptr(Scratch) folder = scratch_new();
  scratch_write(folder, "pairs.csv", "Destination;Source;receiver\r\n6;2;0\r\n4;0;0\r\n4;1;1\r\n5;1;0\r\n");
  g_autofree char *csv = program_output(folder, "dmatile relation --pairs pairs.csv --size 7 --format csv");
  ck_assert_double_eq(csv_text_number(csv, AABLK, "bytes"), 2 * 24);
  ck_assert_double_eq(csv_text_number(csv, DMRLE, "entries"), 3);
}
END_TEST

START_TEST(a_platform_adds_the_simulation) {
  // Derived in tests/schedule/routed_test.c.
  g_autofree char *csv =
      program_output(NULL, "dmatile relation " SMALL " --format csv --set schedule.tile.pair=8 --set "
                           "'platform={cores: 8, scratchpad: {size: 1MiB}, dma: {setup: 10}, "
                           "bus: {per_byte: 1}}'");
  assert_close(csv_text_number(csv, AAPAIR, "makespan_cycles"), 840);
  assert_close(csv_text_number(csv, DMRLE, "predicted_cycles"), 1128);
  assert_close(csv_text_number(csv, DMRLEC, "commands_makespan_cycles"), 336);
  assert_close(csv_text_number(csv, AABLK, "speed_up"), 336.0 / 712);
}
END_TEST

START_TEST(each_encoding_gets_a_tile_that_fits) {
  // Two buffers each of data in, data out and two relations take 96 bytes a pair in AAPAIR, so 2048 pairs fit the Cell.
  g_autofree char *csv = program_output(
      NULL, "dmatile relation --size 256 --processors 4 --from 'BLOCK,*' --to '*,BLOCK' --platform cell --format csv");
  ck_assert_double_le(csv_text_number(csv, AAPAIR, "tile"), 2048);
  ck_assert_double_gt(csv_text_number(csv, DMRLEC, "speed_up"), 1);
}
END_TEST

START_TEST(measuring_fills_every_column) {
  g_autofree char *csv = program_output(NULL, "dmatile relation " SMALL " --measure --format csv");
  const char *const columns[] = {"assemble_gb_per_s", "disassemble_gb_per_s", "inspect_seconds",
                                 "memcpy_assemble_gb_per_s", "in_line_disassemble_gb_per_s"};
  for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) ck_assert_double_gt(csv_text_number(csv, DMRLE, columns[i]), 0);
  ck_assert_double_le(csv_text_number(csv, DMRLE, "plateau_instructions"), 64);
}
END_TEST

static const struct {
  const char *pairs, *arguments, *message;
} REFUSED[] = {
    {"0,1\n\n7,2\n", "--pairs p.csv --size 7", "p.csv:4: source 7 is out of range (0 to 6)"},
    {"0,-1\n", "--pairs p.csv", "p.csv:2: destination -1 is out of range"},
    {"0,9\n1,3\n2,3\n3,9\n", "--pairs p.csv", "p.csv:4: destination 3 is written twice, first in row 3"},
    {"0,1.5\n", "--pairs p.csv", "p.csv:2: "},
    {"", "--pairs p.csv", "p.csv: the file holds no pairs"},
    {"0,0\n", "--pairs p.csv --transpose", "--pairs: a file of pairs takes no distribution"},
    {"0,999999999999\n", "--pairs p.csv --measure", "--measure: this would move 1 pairs in"},
    {"", "--size 8 --processors 4 --from BLOK --to BLOCK", "--from: expected BLOCK, CYCLIC, CYCLIC(k) or * at 'BLOK'"},
    {"", "--size 8 --processors 4 --from 'BLOCK,*' --to BLOCK", "--to: the array has 2 dimensions"},
    {"", "--size 8 --processors 4 --from BLOCK --to 'BLOCK,*'", "--to: the array has 1 dimension"},
    {"", "--size 8 --from BLOCK --to BLOCK", "--processors: missing"},
    {"", "--size 8 --processors 4 --from BLOCK", "--to: missing"},
    {"", "--size 1,024 --processors 4 --from BLOCK --to BLOCK", "--size: "},
    {"", SMALL " --to-grid 2x", "--to-grid: "},
    {"", SMALL " --grid 2x2", "do not multiply to the 2 processors"},
    {"", "--size 1e7 --processors 4 --from '*,BLOCK' --to '*,BLOCK'", "--size: an array has at most 2^40 elements"},
    {"", "--size 65536 --processors 4 --from '*,BLOCK' --to '*,BLOCK' --platform cell", "too large to simulate"},
    {"", "scenarios/relations/red-black.yaml", "has no kernel.redistribution"},
    {"", SMALL " --platform cell --set kernel.loops.i=4", "kernel.redistribution makes its own loops and arrays"},
};

START_TEST(bad_input_is_refused) {
  g_autoptr(Scratch) folder = scratch_new();
  g_autofree char *pairs = g_strconcat("source,destination\n", REFUSED[_i].pairs, NULL);
  scratch_write(folder, "p.csv", pairs);
  g_auto(Ran) ran = program_run(folder, "dmatile relation %s", REFUSED[_i].arguments);
  assert_fails(ran, 2, REFUSED[_i].message);
  ck_assert_str_eq(ran.out, "");
}
END_TEST

Suite *relation_command_suite(void) {
  Suite *suite = suite_create("relation_command");
  TCase *tests = tcase_create("relation_command");
  tcase_add_loop_test(tests, entries_are_summed_over_all_messages, 0, G_N_ELEMENTS(COUNTS));
  tcase_add_test(tests, a_file_of_pairs_is_sorted_into_messages);
  tcase_add_test(tests, a_platform_adds_the_simulation);
  tcase_add_test(tests, each_encoding_gets_a_tile_that_fits);
  tcase_add_test(tests, measuring_fills_every_column);
  tcase_add_loop_test(tests, bad_input_is_refused, 0, G_N_ELEMENTS(REFUSED));
  suite_add_tcase(suite, tests);
  return suite;
}

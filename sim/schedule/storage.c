#include "schedule/storage.h"

#include "base/count.h"

void storage_clip(const Array *array, Box *box) {
  for (int d = 0; d < array->dimensions && array_has_shape(array); d++) {
    const int64_t end = CLAMP(box->low[d] + box->extent[d], 0, array->shape[d]);
    box->low[d] = CLAMP(box->low[d], 0, array->shape[d]);
    box->extent[d] = end - box->low[d];
  }
}

void storage_round_to_blocks(const Array *array, Box *box) {
  for (int d = 0; d < array->dimensions && array_has_blocks(array); d++) {
    const int64_t size = array->block[d], before = (box->low[d] % size + size) % size;
    box->low[d] -= before;
    if (box->extent[d] > 0) box->extent[d] = count_round_up(count_add(box->extent[d], before), size);
  }
}

// Blocks may lie anywhere, as pages that are dealt over a memory's banks do. So no two of them make one line.
static Transfer transfer_of_blocks(const Array *array, int64_t element, const Box *box, int64_t alignment) {
  Box blocks = *box;
  storage_round_to_blocks(array, &blocks);
  int64_t lines = 1, line_bytes = element, wanted = element;
  for (int d = 0; d < array->dimensions; d++) {
    lines = count_multiply(lines, blocks.extent[d] / array->block[d]);
    line_bytes = count_multiply(line_bytes, array->block[d]);
    wanted = count_multiply(wanted, box->extent[d]);
  }
  const int64_t bytes = count_multiply(count_round_up(line_bytes, alignment), lines);
  return (Transfer){.bytes = bytes, .lines = lines, .padding = bytes - wanted};
}

static Transfer transfer_of_box(const Plan *plan, int a, const Box *box, int64_t element) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  const int64_t alignment = plan->scenario->platform.dma.costs[array->direction].alignment;
  return array_has_blocks(array) ? transfer_of_blocks(array, element, box, alignment)
                                 : box_transfer(array, element, plan->arrays[a].extent, box, alignment);
}

Transfer storage_transfer(const Plan *plan, int a, const Box *box, int64_t element) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  if (!array_has_shape(array)) return transfer_of_box(plan, a, box, element);
  Box inside = *box;
  storage_clip(array, &inside);
  return transfer_of_box(plan, a, &inside, element);
}

int64_t storage_buffer_bytes(const Plan *plan, int a, const Box *box) {
  return transfer_of_box(plan, a, box, array_local_element(&plan->scenario->kernel.arrays[a])).bytes;
}

bool storage_moves_by_blocks(const Array *array, int loop, int64_t tile) {
  for (int d = 0; d < array->dimensions && array_has_blocks(array); d++)
    if ((__int128)array->index[d].low.per_loop[loop] * tile % array->block[d] != 0) return false;
  return true;
}

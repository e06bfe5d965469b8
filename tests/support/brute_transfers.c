#include "support/brute_transfers.h"

#include <string.h>

// A command takes whole lines while they fit. A line that is too long for any is cut by itself.
static void add_line(const Dma *dma, int64_t largest, int64_t bytes, GArray *pieces) {
  BrutePiece *last = pieces->len > 0 ? &g_array_index(pieces, BrutePiece, pieces->len - 1) : NULL;
  if (last != NULL && last->bytes + bytes <= largest && last->lines != dma->max_lines) {
    last->bytes += bytes;
    last->lines++;
    return;
  }
  for (; bytes > 0; bytes -= largest) g_array_append_vals(pieces, &(BrutePiece){MIN(bytes, largest), 1}, 1);
}

static void cut(const BruteJob *job, int a, BruteTransfer *transfer) {
  const Array *array = &job->scenario.kernel.arrays[a];
  const Dma *dma = &job->scenario.platform.dma;
  int64_t largest = dma->max_command > 0 ? dma->max_command : INT32_MAX;
  while (brute_aligned(job, array, largest) != largest) largest--;
  g_autoptr(GArray) lines = brute_lines(array, &transfer->box, &job->all.whole[a]);
  for (guint line = 0; line < lines->len; line++)
    add_line(dma, largest, brute_aligned(job, array, g_array_index(lines, int64_t, line) * transfer->element),
             transfer->pieces);
}

static bool plan_get(const BruteJob *job, const BruteShare *share, const BruteVisit *visit, int a,
                     BruteTransfer *transfer) {
  const Array *array = &job->scenario.kernel.arrays[a];
  const BruteBox *before = visit > brute_visit(share, 0) ? &visit[-1].step->boxes[a] : NULL;
  if (before != NULL && memcmp(&transfer->box, before, sizeof *before) == 0) return false;
  if (before != NULL && job->scenario.schedule.sharing == SHARING_BUFFER)
    transfer->copied_bytes = brute_subtract(array, &transfer->box, before) * brute_local_element(array);
  if (!job->holds_sums[a]) return true;
  if (!visit->opens) transfer->element = brute_local_element(array);
  return share->rank == 0 && !(array->is_reload && visit->opens);
}

BruteTransfer brute_transfer(const BruteJob *job, const BruteShare *share, const BruteVisit *visit, int a) {
  const Array *array = &job->scenario.kernel.arrays[a];
  BruteTransfer transfer = {g_array_new(FALSE, FALSE, sizeof(BrutePiece)), visit->step->boxes[a], array->element};
  if (array->home == HOME_SCRATCHPAD) return transfer;
  if (array->direction == DIRECTION_PUT && !visit->closes) transfer.element = brute_local_element(array);
  if (array->direction == DIRECTION_PUT ? visit->leaves && share->rank == 0 : plan_get(job, share, visit, a, &transfer))
    cut(job, a, &transfer);
  return transfer;
}

#include "program/composed_index.h"

#include "scenario/kernel.h"

#include <string.h>

static bool add_product(int64_t *sum, int64_t factor, int64_t value) {
  int64_t product;
  return !__builtin_mul_overflow(factor, value, &product) && !__builtin_add_overflow(*sum, product, sum);
}

// The least value of the expression, or with `sign` -1 the greatest.
static bool substitute(const Affine *affine, const Index *values, int sign, Affine *result) {
  *result = (Affine){.constant = affine->constant};
  for (int loop = 0; loop < MAX_LOOPS; loop++) {
    const int64_t factor = affine->per_loop[loop];
    if (factor == 0) continue;
    const Affine *end = sign * factor > 0 ? &values[loop].low : &values[loop].high;
    if (!add_product(&result->constant, factor, end->constant)) return false;
    for (int own = 0; own < MAX_LOOPS; own++)
      if (!add_product(&result->per_loop[own], factor, end->per_loop[own])) return false;
  }
  return true;
}

bool composed_index(const Kernel *nest, const Index *index, const Index *values, Index *composed) {
  int64_t first, count;
  return substitute(&index->low, values, 1, &composed->low) && substitute(&index->high, values, -1, &composed->high) &&
         kernel_span(nest, composed, &first, &count);
}

static bool stays_below(const Kernel *nest, const Affine *lower, const Affine *higher) {
  return kernel_keeps_order(nest, &(Index){*lower, *higher});
}

// If the two ranges cross as the loops run, only constants bound both.
Index composed_hull(const Kernel *nest, const Index *one, const Index *other) {
  Index hull = {stays_below(nest, &one->low, &other->low) ? one->low : other->low,
                stays_below(nest, &other->high, &one->high) ? one->high : other->high};
  if (stays_below(nest, &hull.low, &one->low) && stays_below(nest, &one->high, &hull.high) && index_keeps_length(&hull))
    return hull;
  int64_t first, count, other_first, other_count;
  kernel_span(nest, one, &first, &count);
  kernel_span(nest, other, &other_first, &other_count);
  return (Index){{.constant = MIN(first, other_first)},
                 {.constant = MAX(first + count, other_first + other_count) - 1}};
}

static Affine scaled(const Affine *affine, int64_t shift, int64_t sign) {
  Affine result = {.constant = sign * (affine->constant - shift)};
  for (int loop = 0; loop < MAX_LOOPS; loop++) result.per_loop[loop] = sign * affine->per_loop[loop];
  return result;
}

bool composed_inverse(const Index *index, const Index *wanted, int *loop, Index *values) {
  *loop = -1;
  for (int each = 0; each < MAX_LOOPS; each++) {
    if (index->low.per_loop[each] == 0 && index->high.per_loop[each] == 0) continue;
    if (*loop >= 0 || ABS(index->low.per_loop[each]) != 1 || memcmp(&index->low, &index->high, sizeof index->low) != 0)
      return false;
    *loop = each;
  }
  if (*loop < 0) return true;
  const int64_t sign = index->low.per_loop[*loop], shift = index->low.constant;
  *values = (Index){scaled(sign > 0 ? &wanted->low : &wanted->high, shift, sign),
                    scaled(sign > 0 ? &wanted->high : &wanted->low, shift, sign)};
  return true;
}

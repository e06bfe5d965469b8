// The rows of the key table that need their own code in the resolvers and the writer.
#pragma once

#include "scenario/keys.h"

typedef struct {
  const Key *clock, *params, *loops, *element, *read, *write, *scratch;
  const Key *local_element, *shape, *block, *home, *keep;
  const Key *mode, *repeat, *program_params;
  const Key *compute, *compute_per_step, *multiple;
  const Key *cores, *grid, *tile, *buffers, *array_buffers, *order, *sharing, *fetch, *middle_tile;
  const Key *multicast, *partial_sums, *access, *allocation, *middle_buffers;
  const Key *type, *statement, *scalars, *source_digest, *source_variables;
} SpecialKeys;

// The current cache set (base/cache_set.h) owns the result. The rows themselves are constants.
const SpecialKeys *special_keys(void);

// Whether the key says how an array is stored.
bool key_is_of_storage(const Key *key);

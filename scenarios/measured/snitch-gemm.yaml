# C = A·B in doubles on a Snitch cluster, as timed in RTL simulation for CAPS-UMU/myrtle (cea153c).
# A tile is the whole cluster's. Its rows are dealt whole to the eight cores, which take them in strips of 1 × 8.
# scripts/fit-pipelines writes the fitted values, which are in cycles.
platform:
  preset: snitch
  cluster:
    barrier: 71.469 # fitted: the barrier, and all else that every step costs once

kernel:
  params:
    rows: 256
    columns: 256
    depth: 256
    tile_rows: 32
    tile_columns: 16
    tile_depth: 32
    mac: 1.0473 # fitted: one multiply-add
    conflict: 0.092773 # fitted: added to that where the width is a multiple of 32, probably by bank conflicts
    strip: 8.8082 # fitted: the fixed cost of a strip
    resume: 154.19 # fitted: each step of an output tile but the first
    contention: 0.067632 # fitted: each element of B's tile, probably as the DMA engine takes banks from the cores
  loops: {i: rows, j: columns, k: depth}
  arrays:
    A: {element: 8, read: [i, k]}
    B: {element: 8, read: [k, j]}
    C: {element: 8, write: [i, j]}
  # 1 + floor(j/32) - ceil(j/32) is 1 for a multiple of 32, and else 0. Over an output tile, 1 - k/depth adds up to one
  # less than its steps.
  compute_per_step: >-
    ceil(i/8) * ceil(j/8) * (strip + 8 * k * (mac + conflict * (1 + floor(j/32) - ceil(j/32))))
    + resume * (1 - k/depth) + contention * j * k

schedule:
  fetch: collaborative
  tile: {i: tile_rows, j: tile_columns, k: tile_depth}

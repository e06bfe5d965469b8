# C = A·B in doubles on a Snitch cluster, as timed in RTL simulation for CAPS-UMU/myrtle (cea153c).
# A tile is the whole cluster's. Its rows are dealt whole to the eight cores, which take them in strips of 1 × 8.
# scripts/fit-pipelines writes the fitted values, which are in cycles.
platform:
  preset: snitch
  cluster:
    barrier: 216.81 # fitted: the barrier, and all else that every step costs once

kernel:
  params:
    rows: 256
    columns: 256
    depth: 256
    tile_rows: 32
    tile_columns: 16
    tile_depth: 32
    mac: 1.0302 # fitted: one multiply-add
    conflict: 0.10842 # fitted: added to that where the width is a multiple of 32, probably by bank conflicts
    strip: 10.07 # fitted: loading a strip's partial sums
    contention_a: 0.019454 # fitted: each element of A's tile, probably as the DMA engine takes banks from the cores
    contention_b: 0.061786 # fitted: the same for B
  loops: {i: rows, j: columns, k: depth}
  arrays:
    A: {element: 8, read: [i, k]}
    B: {element: 8, read: [k, j]}
    C: {element: 8, write: [i, j]}
  # 1 + floor(j/32) - ceil(j/32) is 1 for a multiple of 32, and else 0. The first step of an output tile is spared the
  # last three costs, so each of its steps pays 1 - k/depth of them.
  compute_per_step: >-
    ceil(i/8) * ceil(j/8) * 8 * k * (mac + conflict * (1 + floor(j/32) - ceil(j/32)))
    + (1 - k/depth) * (ceil(i/8) * ceil(j/8) * strip + k * (i * contention_a + j * contention_b))

schedule:
  fetch: collaborative
  tile: {i: tile_rows, j: tile_columns, k: tile_depth}

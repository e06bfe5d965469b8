# y += W·x in doubles on a Snitch cluster, as timed in RTL simulation for CAPS-UMU/myrtle (dfdbcd6).
# A tile is the whole cluster's, and its rows are split eight ways. The loop over the depth is the outer one, so each
# tile of y is put and got again. scripts/fit-pipelines writes the fitted values, which are in cycles.
platform:
  preset: snitch
  host:
    dispatch: 4833.8 # fitted: the start, and one element-wise addition over y
  cluster:
    barrier: 111.87 # fitted: the barrier, and all else that a step costs once

kernel:
  params:
    rows: 1200
    depth: 400
    tile_rows: 40
    tile_depth: 40
    mac: 1.2646 # fitted: one multiply-add
    conflict: 0.13876 # fitted: added to that where a line is a multiple of 16 doubles, probably by bank conflicts
    row: 36.634 # fitted: the least that a row takes a core that has more than eight; the cause is not known
    restart: 221.45 # fitted: each pass over the rows starts its pipeline anew
  loops: {i: rows, k: depth}
  arrays:
    W: {element: 8, read: [i, k]}
    x: {element: 8, read: [k]}
    y: {element: 8, read: [i], write: [i]}
  # 1 + floor(k/16) - ceil(k/16) is 1 for a multiple of 16, and else 0. The steps of a pass share its restart.
  compute_per_step: >-
    ceil(i/8) * max(k * (mac + conflict * (1 + floor(k/16) - ceil(k/16))), row * min(1, ceil(i/64) - 1))
    + restart * i/rows

schedule:
  fetch: collaborative
  tile: {i: tile_rows, k: tile_depth}
  order: [k, i]
  partial_sums: spill

# C = A·B in 2-byte elements on a Blackhole card, as timed by its host for tenstorrent/tt-metal (c9482b1).
# Each core of a grid owns core_rows × core_columns of C. One core of each row gets A's tile and multicasts it, and
# likewise B's along the columns. scripts/fit-pipelines writes the fitted values, which are in cycles.
platform:
  preset: blackhole
  host:
    dispatch: 9008.1 # fitted: the host's time to start the kernel and to see it end
  dma:
    get:
      per_command: 55.415 # fitted: the time in which B's readers get a unit of 32 × 32
  bus:
    # The real kernel puts most of an output tile while it still computes the rest, and dmatile puts it afterwards. This
    # rate stands for the part that shows, so it is above the memory's peak and suits no other kernel.
    per_byte: 0.0011885 # fitted

kernel:
  params:
    rows: 1024
    columns: 2048
    depth: 2048
    core_rows: 128
    core_columns: 192
    tile_rows: 128
    tile_columns: 192
    tile_depth: 512
    sub_block: 4
    product: 65.789 # fitted: a product of two units, which ideally takes 64
    pack: 130.18 # fitted: packing and reloading a unit of C, in every step
    call: 169.62 # fitted: a call, which covers sub_block units of C
    reader: 121.44 # fitted: getting a unit and passing it on, where the cores wait for that
    later_share: 1 - tile_rows*tile_columns / (core_rows*core_columns) # of a core's output tiles, those after its first
  loops: {i: rows, j: columns, k: depth}
  multiple: {i: 32, j: 32, k: 32}
  arrays:
    A: {element: 2, read: [i, k], block: [32, 32]}
    B: {element: 2, read: [k, j], block: [32, 32]}
    C: {element: 2, local_element: 4, write: [i, j], block: [32, 32]}
  # Two waits count as computation, since dmatile has no rule for them. B's first get of an output tile waits for the
  # put before it, and that tile's steps share the delay. And A's readers are slower than B's, which bounds each step.
  compute_per_step: >-
    max(i/32 * j/32 * (k/32 * product + pack + call/sub_block) + reader * later_share * j/32 * tile_depth/32 * k/depth,
    reader * i/32 * k/32)

schedule:
  grid: {i: ceil(rows/core_rows), j: ceil(columns/core_columns)}
  multicast: true
  tile: {i: tile_rows, j: tile_columns, k: tile_depth}
  array_buffers: {C: 1}

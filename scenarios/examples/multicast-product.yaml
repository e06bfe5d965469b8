# C = A x B in bf16 on Wormhole. The cores form a grid over the output. Each row of cores shares its gets of A, and
# each column those of B, so a tile of either crosses the bus once for eight cores.
platform:
  preset: wormhole

kernel:
  params: {n: 4096}
  loops: {i: n, j: n, k: n}
  multiple: {i: 32, j: 32, k: 32}   # the matrix unit works on 32 x 32 elements
  arrays:                           # which is also how they are stored, in pages of 2 KiB
    A: {element: 2, block: [32, 32], read: [i, k]}
    B: {element: 2, block: [32, 32], read: [k, j]}
    C: {element: 2, block: [32, 32], write: [i, j], local_element: 4}
  compute: 64/32^3                  # assumed: the unit's peak at full precision, 64 cycles for a product of two blocks

schedule:
  grid: {i: 8, j: 8}
  multicast: true
  tile: {i: 256, j: 256, k: 128}

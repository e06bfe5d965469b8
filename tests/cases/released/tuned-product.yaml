platform:
  clock: 3200000000
  cores: 8
  scratchpad: {size: 262144}
  network: {per_byte: 0.13}
  dma: {setup: 400, per_line: 50}
  bus: {per_byte: 0.22}
kernel:
  loops: {i: 1024, j: 1024, k: 1024}
  arrays:
    A: {element: 4, read: [i, k]}
    B: {element: 4, read: [k, j]}
    C: {element: 4, write: [i, j]}
  compute: 0.25
schedule:
  cores: 8
  tile: {i: 64, j: 94, k: 16}
  buffers: 2
  order: [i, j, k]
  sharing: replicate
  fetch: liberal

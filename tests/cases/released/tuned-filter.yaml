platform:
  clock: 1000000000
  cores: 8
  scratchpad: {size: 65536}
  dma: {setup: 300, per_line: 20}
  bus: {per_byte: 0.0625}
kernel:
  loops: {i: 1024, j: 1024}
  arrays:
    X: {element: 4, read: [i..i+2, j..j+2]}
    Y: {element: 4, write: [i, j]}
  compute: 9
schedule:
  cores: 8
  tile: {i: 5, j: 16}
  buffers: 2
  order: [i, j]
  sharing: replicate
  fetch: liberal

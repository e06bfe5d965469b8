platform:
  cores: 8
  scratchpad: {size: 262144}
  network: {per_byte: 0.13}
  dma: {setup: 400, per_line: 50}
  bus: {per_byte: 0.22}
kernel:
  loops: {i: 2048, j: 0..i}
  arrays:
    L: {element: 4, read: [i, j]}
    X: {element: 4, read: [j]}
    Y: {element: 4, write: [i]}
  compute: 4
schedule:
  cores: 8
  tile: {i: 45, j: 97}
  buffers: 3
  order: [i, j]
  sharing: replicate
  fetch: liberal

platform:
  cores: 8
  scratchpad: {size: 262144}
  core: {copy_per_byte: 0.5}
  network: {per_byte: 0.13, synchronisation: 300}
  dma: {setup: 400, per_line: unknown}
  bus: {per_byte: 0.22}
kernel:
  loops: {i: 262144}
  arrays:
    X: {element: 4, read: [i..i+64]}
    Y: {element: 4, write: [i]}
  compute: 8
schedule:
  cores: 8
  tile: {i: 1024}
  buffers: 2
  order: [i]
  sharing: replicate
  fetch: liberal

# A padded 3 x 3 convolution in int8 on three levels of memory. A controller brings tiles from off-chip memory into the
# middle memory, where the weights already lie, and eight cores work through each from their scratchpads.
platform:                           # assumed, in the style of a microcontroller with a cluster of cores
  clock: 400MHz
  cores: 8
  scratchpad: {size: 128KiB, scope: cluster}
  middle: {size: 512KiB, per_byte: 8B/cycle, setup: 20}
  bus: {per_byte: 1B/cycle}
  dma: {setup: 100, per_line: 4}

kernel:
  params: {side: 56, channels: 64}
  loops: {i: side, j: side, f: channels, r: 3, s: 3, c: channels}
  multiple: {c: 4}                  # an instruction multiplies four pairs of bytes
  arrays:
    X: {element: 1, read: [i+r-1, j+s-1, c], shape: [side, side, channels]}   # the border is padding, and is not moved
    W: {element: 1, read: [f, r, s, c], home: middle}
    Y: {element: 1, write: [i, j, f], local_element: 4}                       # sums have 32 bits
  compute: 0.25                     # assumed: one such instruction a cycle
  compute_per_step: 2*i*j*f         # assumed: scaling each sum back to 8 bits

schedule:
  middle: {tile: {i: 8}}
  grid: {i: 2, f: 4}
  tile: {i: 4, j: 7, f: 4}

# An attention block, O = softmax(Q K') V, in bf16 on Wormhole. A step scores a tile of queries against a tile of keys,
# and adds the weighted values to its outputs. The scores take room in the scratchpad, but never reach memory.
platform:
  preset: wormhole

kernel:
  params: {heads: 8, length: 4096, width: 128}
  loops: {h: heads, i: length, j: length}   # i counts the queries, and j the keys
  multiple: {i: 32, j: 32}
  arrays:
    Q: {element: 2, block: [1, 32, 32], read: [h, i, 0..width-1]}
    K: {element: 2, block: [1, 32, 32], read: [h, j, 0..width-1]}
    V: {element: 2, block: [1, 32, 32], read: [h, j, 0..width-1]}
    S: {element: 4, scratch: [h, i, j]}
    O: {element: 2, block: [1, 32, 32], write: [h, i, 0..width-1], local_element: 4}
  compute: 2*width/512 + 1/8        # assumed: two products at 512 multiply-adds a cycle, and the softmax of one score
  compute_per_step: h*i*width/32    # assumed: each step rescales its outputs, 32 elements a cycle

schedule:
  grid: {h: 8, i: 8}                # the eight cores of a head share its keys and values
  multicast: true
  tile: {h: 1, i: 256, j: 256}

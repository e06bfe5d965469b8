# Attention as three kernels, in bf16 on Wormhole. Fused, a core keeps the scores of its queries in its scratchpad.
platform:
  preset: wormhole

program:
  params: {heads: 8, length: 1024, width: 64}
  mode: fused

stages:
  scores:
    kernel:
      loops: {h: heads, i: length, j: length}
      arrays:
        Q: {element: 2, read: [h, i, 0..width-1]}
        K: {element: 2, read: [h, j, 0..width-1]}
        S: {element: 2, write: [h, i, j]}
      compute: width/512   # assumed: 512 multiply-adds a cycle
    schedule: {tile: {h: 1, i: 64, j: length}}
  softmax:
    kernel:
      loops: {h: heads, i: length}
      arrays:
        S: {element: 2, read: [h, i, 0..length-1]}
        P: {element: 2, write: [h, i, 0..length-1]}
      compute: length/8    # assumed: eight scores a cycle
    schedule: {tile: {h: 1, i: 64}}
  values:
    kernel:
      loops: {h: heads, i: length}
      arrays:
        P: {element: 2, read: [h, i, 0..length-1]}
        V: {element: 2, read: [h, 0..length-1, 0..width-1]}
        O: {element: 2, write: [h, i, 0..width-1], local_element: 4}
      compute: length*width/512
    schedule: {tile: {h: 1, i: 64}}

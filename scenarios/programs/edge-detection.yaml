# Blur, Sobel and a threshold. `dmatile sweep` runs the three modes while the cost of the blur grows.
platform:
  preset: cell
  dma: {per_line: 50}   # assumed

program:
  params: {height: 1080, width: 1920}

stages:
  blur:
    kernel:
      loops: {i: height, j: width}
      arrays:
        image: {element: 4, read: [i-2..i+2, j-2..j+2], shape: [height, width]}
        smooth: {element: 4, write: [i, j], shape: [height, width]}
      compute: 2        # assumed, as are the others
    schedule: {cores: auto, tile: {i: 4, j: 480}}
  sobel:
    kernel:
      loops: {i: height, j: width}
      arrays:
        smooth: {element: 4, read: [i-1..i+1, j-1..j+1]}
        gradient: {element: 4, write: [i, j]}
      compute: 2
    schedule: {cores: auto, tile: {i: 4, j: 480}}
  threshold:
    kernel:
      loops: {i: height, j: width}
      arrays:
        gradient: {element: 4, read: [i, j]}
        edges: {element: 1, write: [i, j]}
      compute: 0.5
    schedule: {cores: auto, tile: {i: 4, j: 480}}

sweep:
  stages.blur.kernel.compute: [2, 25, 200]
  program.mode: [sequence, fused, pipelined]

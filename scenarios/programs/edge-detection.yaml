# Blur, Sobel and a threshold. `dmatile sweep` runs the three modes while the cost of the blur grows.
# Fusion saves traffic but blurs each halo again. A pipeline overlaps the blur with the other stages' transfers, but
# gives it fewer cores.
platform:
  preset: p2012
  dma: {per_line: 20}   # assumed

program:
  params: {height: 1080, width: 1920}

stages:
  blur:
    kernel:
      loops: {i: height, j: width}
      arrays:
        image: {element: 1, read: [i-2..i+2, j-2..j+2], shape: [height, width]}
        smooth: {element: 2, write: [i, j], shape: [height, width]}
      compute: 2        # assumed, as are the others
    schedule: {cores: auto, grid: auto, tile: {i: 4, j: auto}}
  sobel:
    kernel:
      loops: {i: height, j: width}
      arrays:
        smooth: {element: 2, read: [i-1..i+1, j-1..j+1]}
        gradient: {element: 2, write: [i, j]}
      compute: 2
    schedule: {cores: auto, grid: auto, tile: {i: 4, j: auto}}
  threshold:
    kernel:
      loops: {i: height, j: width}
      arrays:
        gradient: {element: 2, read: [i, j]}
        edges: {element: 1, write: [i, j]}
      compute: 0.5
    schedule: {cores: auto, grid: auto, tile: {i: 4, j: auto}}

sweep:
  stages.blur.kernel.compute: [1, 20, 200]
  program.mode: [sequence, fused, pipelined]

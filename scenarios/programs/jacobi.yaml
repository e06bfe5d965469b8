# Jacobi's method over time. A time step reads one grid and writes the other, so two steps make one repeat.
platform:
  preset: cell
  dma: {per_line: 50}   # assumed

program:
  params: {n: 1024}
  repeat: 50000         # 100,000 time steps

stages:
  forth:
    kernel:
      loops: {i: 1..n-2, j: 1..n-2}
      arrays:
        A: {element: 4, read: [[i-1, j], [i+1, j], [i, j-1], [i, j+1]]}
        B: {element: 4, write: [i, j]}
      compute: 10       # assumed
    schedule: {tile: {i: 32, j: 128}}
  back:
    kernel:
      loops: {i: 1..n-2, j: 1..n-2}
      arrays:
        B: {element: 4, read: [[i-1, j], [i+1, j], [i, j-1], [i, j+1]]}
        A: {element: 4, write: [i, j]}
      compute: 10
    schedule: {tile: {i: 32, j: 128}}

# Gauss-Seidel in place. A tile needs the new values above it and to its left, so each core takes a strip of columns
# and runs one tile behind its neighbour.
platform:
  preset: cell
  dma: {per_line: 50}   # assumed

kernel:
  loops: {t: 4, i: 1..1022, j: 1..1022}
  arrays:
    A: {element: 4, read: [[i-1, j], [i+1, j], [i, j-1], [i, j+1]], write: [i, j]}
  compute: 10           # assumed

schedule:
  grid: {j: 8}
  tile: {t: 1, i: 16, j: 64}

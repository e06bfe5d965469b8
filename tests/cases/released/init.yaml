# A dmatile scenario. Times are in cycles and sizes in bytes, unless they carry a unit.
#   dmatile run FILE     simulates it
#   dmatile tune FILE    finds the best values for the schedule's keys that are left out or `auto`
#   dmatile keys         lists every key, and `dmatile presets` the built-in platforms and kernels

# All these figures are assumed: replace them with your machine's, or start from `preset: cell`.
platform:
  clock: 1GHz                 # optional; allows units of time, and adds seconds to the results
  cores: 8
  scratchpad: {size: 64KiB}   # of each core
  dma:
    setup: 300                # before a command's data move
    per_line: 20              # and for each contiguous run in off-chip memory
  bus: {per_byte: 16GB/s}     # shared by all transfers in one direction

# A 3 x 3 filter over an image.
kernel:
  params: {n: 1024, k: 2}     # named integers, for the expressions below
  loops: {i: n, j: n}         # trip counts, outermost first
  arrays:                     # what one iteration touches; a..b is an inclusive range
    X: {element: 4, read: [i..i+k, j..j+k]}
    Y: {element: 4, write: [i, j]}
  compute: (k+1)*(k+1)        # cycles for one iteration

schedule:
  cores: 8
  tile: {i: 16, j: 64}        # iterations of each loop in a tile
  buffers: 2                  # 1 is blocking, 2 is double buffering

# Uncomment this, and `dmatile sweep FILE` runs every combination.
# sweep:
#   schedule.cores: 1,2,4,8
#   schedule.tile.j: 16..128:x2

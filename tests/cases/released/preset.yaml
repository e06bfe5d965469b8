# Tenstorrent's Wormhole, fitted to its maker's timings of off-chip reads and writes
# Source: the costs are fitted to timings in tenstorrent/tt-low-level-documentation at e223778 (CC BY 4.0), which cover
# transfers alone. The cores (of the smallest product), scratchpad, clock and largest command are published in
# tenstorrent/tt-isa-documentation. Half duplex is derived: reads and writes share the data lines of GDDR6.

# Fitted by `dmatile calibrate` to the 134 measurements of wormhole.csv.
# The simulator's mean error on them is 3.89%, and 4.36% under 10-fold cross-validation.
# The rows cover this range, and anything outside it is an extrapolation:
#   platform.scratchpad.size: 8MiB
#   kernel.preset: fetch, fill
#   kernel.loops.i: 64 to 18874368
#   schedule.tile.i: 8 to 2048
#   schedule.cores: 4, 36, 64
#   schedule.buffers: 1 to 256
#   measured_cycles: 616 to 649539
# Each value with its 95% interval. Any other below is the scenario's own:
#   platform.bus.get.per_byte[36]: 0.19749 (0.18915 to 0.20557), fitted
#   platform.bus.get.per_byte[64]: 0.2613 (0.239469 to 0.284622), fitted
#   platform.bus.put.per_byte[1]: 0.030851 (0.0245812 to 0.0340427), fitted
#   platform.bus.put.per_byte[64]: 0.40334 (0.390909 to 0.415837), fitted
#   platform.dma.get.latency: 588.98 (570.181 to 608.578), fitted
#   platform.dma.put.latency: 690.39 (669.077 to 714.062), fitted
#   platform.dma.issue: 35.546 (34.1511 to 36.4924), fitted
#   platform.dma.per_byte: 0.055818 (0.0538121 to 0.0577648), fitted
#   platform.core.overhead: 3.435 (1.82784 to 5.04801), fitted
#   platform.host.launch_growth: 0.25162 (0.235004 to 0.268731), fitted
#   platform.bus.blocking: 0.054269 (0.0446321 to 0.0642278), fitted
#   platform.cluster.link_per_byte: 0.0053116 (0.00518791 to 0.00551539), fitted
platform:
  clock: 1000000000
  cores: 64
  scratchpad: {size: 1499136}
  host: {launch_growth: 0.25162}
  core: {overhead: 3.435}
  cluster: {link_per_byte: 0.0053116}
  dma:
    issue: 35.546
    per_line: unknown
    per_byte: 0.055818
    get: {latency: 588.98}
    put: {latency: 690.39}
    max_command: 8192
  bus:
    get:
      per_byte: {1: 0.00548583333333, 36: 0.19749, 64: 0.2613}
    put:
      per_byte: {1: 0.030851, 64: 0.40334}
    blocking: 0.054269
    duplex: half

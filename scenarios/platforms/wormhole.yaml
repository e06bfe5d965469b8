# Tenstorrent's Wormhole, fitted to its maker's timings of off-chip reads and writes and of multicasts
# Source: the costs are fitted to timings in tenstorrent/tt-low-level-documentation at e223778 (CC BY 4.0), which cover
# transfers alone. The cores (of the smallest product), scratchpad, clock, largest command and link of 32 bytes a
# cycle are published in tenstorrent/tt-isa-documentation, and the alignments in tenstorrent/tt-metal. Half duplex is
# derived: reads and writes share the data lines of GDDR6. The network is fitted to wormhole-multicast.csv.
# Leaves out: where the cores lie on the mesh, and which bank of memory a command goes to.

# Fitted by `dmatile calibrate` to the 178 measurements of wormhole.csv.
# The simulator's mean error on them is 3.91%, and 4.48% under 10-fold cross-validation.
# The rows cover this range, and anything outside it is an extrapolation:
#   platform.scratchpad.size: 8MiB
#   kernel.preset: fetch, fill
#   kernel.loops.i: 16 to 18874368
#   schedule.tile.i: 8 to 2048
#   schedule.cores: 4, 36, 64, 1
#   schedule.buffers: 1 to 256
#   measured_cycles: 377 to 649539
# Each value with its 95% interval. Any other below is the scenario's own:
#   platform.dma.per_byte: 0.031414 (0.0296747 to 0.0328117), fitted
#   platform.dma.latency_per_byte[1]: 0.016836 (0.00847717 to 0.024735), fitted
#   platform.dma.latency_per_byte[64]: 0.10633 (0.07361 to 0.136745), fitted
#   platform.bus.blocking: 0.02833 (0.021342 to 0.0362229), fitted
#   platform.dma.get.latency: 342.04 (324.591 to 359.667), fitted
#   platform.dma.get.per_command: 37.204 (36.0081 to 38.3328), fitted
#   platform.bus.get.per_byte[4]: 0.051909 (0.0477096 to 0.0550041), fitted
#   platform.bus.get.per_byte[36]: 0.21054 (0.201006 to 0.22016), fitted
#   platform.bus.get.per_byte[64]: 0.31378 (0.300794 to 0.330675), fitted
#   platform.host.get.skew[4]: 263.72 (232.599 to 294.752), fitted
#   platform.host.get.skew[36]: 410.03 (377.756 to 447.024), fitted
#   platform.host.get.skew[64]: 712.29 (664.813 to 758.693), fitted
#   platform.dma.put.latency: 359.64 (341.358 to 382.263), fitted
#   platform.dma.put.per_command: 39.967 (39.0788 to 40.8602), fitted
#   platform.bus.put.per_byte[1]: 0.030966 (0.0292284 to 0.0325287), fitted
#   platform.bus.put.per_byte[4]: 0.054783 (0.0520039 to 0.0576709), fitted
#   platform.bus.put.per_byte[36]: 0.25763 (0.246313 to 0.269544), fitted
#   platform.bus.put.per_byte[64]: 0.4208 (0.407661 to 0.436175), fitted
#   platform.host.put.skew[4]: 317.85 (284.799 to 353.046), fitted
#   platform.host.put.skew[36]: 496.01 (453.404 to 540.652), fitted
#   platform.host.put.skew[64]: 837.01 (789.804 to 886.066), fitted
platform:
  clock: 1000000000
  cores: 64
  scratchpad: {size: 1499136}
  host:
    get:
      skew: {1: 0, 4: 263.72, 36: 410.03, 64: 712.29}
    put:
      skew: {1: 0, 4: 317.85, 36: 496.01, 64: 837.01}
  network: {per_byte: 0.034871, synchronisation: 576.05, per_command: 21.988}
  dma:
    per_byte: 0.031414
    get: {per_command: 37.204, latency: 342.04, alignment: 32}
    put: {per_command: 39.967, latency: 359.64, alignment: 16}
    latency_per_byte: {1: 0.016836, 64: 0.10633}
    max_command: 8192
    max_lines: 1
  bus:
    get:
      per_byte: {1: 0.01297725, 4: 0.051909, 36: 0.21054, 64: 0.31378}
    put:
      per_byte: {1: 0.030966, 4: 0.054783, 36: 0.25763, 64: 0.4208}
    blocking: 0.02833
    duplex: half
  fitted:
    cores: {least: 1, most: 64}
    command: {least: 32, most: 8192}

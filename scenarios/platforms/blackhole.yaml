# Tenstorrent's Blackhole, fitted to its maker's timings of off-chip reads and writes and of multicasts
# Source: the costs are fitted to timings in tenstorrent/tt-low-level-documentation at e223778 (CC BY 4.0), which cover
# transfers alone. The cores (of the smallest product), scratchpad, clock, largest command and link of 64 bytes a
# cycle are published in tenstorrent/tt-isa-documentation, and the alignments in tenstorrent/tt-metal. Half duplex is
# derived: reads and writes share the data lines of GDDR6. The network is fitted to blackhole-multicast.csv.
# Leaves out: where the cores lie on the mesh, and which bank of memory a command goes to.

# Fitted by `dmatile calibrate` to the 182 measurements of blackhole.csv.
# The simulator's mean error on them is 2.87%, and 3.40% under 10-fold cross-validation.
# The rows cover this range, and anything outside it is an extrapolation:
#   platform.scratchpad.size: 8MiB
#   kernel.preset: fetch, fill
#   kernel.loops.i: 16 to 115343360
#   schedule.tile.i: 16 to 4096
#   schedule.cores: 4, 36, 110, 1
#   schedule.buffers: 1 to 256
#   measured_cycles: 374 to 2488228
# Each value with its 95% interval. Any other below is the scenario's own:
#   platform.dma.per_byte: 0.016296 (0.0159294 to 0.0166797), fitted
#   platform.dma.latency_per_byte[1]: 0.0061401 (0.00374922 to 0.00875526), fitted
#   platform.dma.latency_per_byte[110]: 0.016602 (0 to 0.0413085), NOT DETERMINED: the data only bound it; one choice of many that fit as well
#   platform.bus.blocking: 0.008149 (0.00556452 to 0.0107477), fitted
#   platform.bus.header: 78.032 (60.8681 to 92.1116), fitted
#   platform.bus.get.per_command: 2.577 (2.51364 to 2.64287), fitted
#   platform.bus.put.per_command: 0.74546 (0.689145 to 0.80585), fitted
#   platform.dma.get.latency: 456.95 (439.465 to 475.125), fitted
#   platform.dma.get.per_command: 37.175 (36.1225 to 38.1774), fitted
#   platform.bus.get.per_byte[4]: 0.027222 (0.0261436 to 0.0284755), fitted
#   platform.bus.get.per_byte[36]: 0.13094 (0.124999 to 0.136433), fitted
#   platform.bus.get.per_byte[110]: 0.33308 (0.32249 to 0.343941), fitted
#   platform.host.get.skew[4]: 324.37 (295.539 to 350.216), fitted
#   platform.host.get.skew[36]: 387.2 (347.998 to 423.915), fitted
#   platform.host.get.skew[110]: 1,247.6 (1,193.23 to 1,301.53), fitted
#   platform.dma.put.latency: 333.66 (321.358 to 345.918), fitted
#   platform.dma.put.per_command: 40.469 (39.6009 to 41.3833), fitted
#   platform.bus.put.per_byte[4]: 0.032377 (0.0309214 to 0.0336844), fitted
#   platform.bus.put.per_byte[36]: 0.19169 (0.186336 to 0.197651), fitted
#   platform.bus.put.per_byte[110]: 0.51866 (0.501855 to 0.535886), fitted
#   platform.host.put.skew[4]: 501.39 (476.877 to 525.248), fitted
#   platform.host.put.skew[36]: 553.91 (514.239 to 588.538), fitted
#   platform.host.put.skew[110]: 1,258.7 (1,199.7 to 1,321.33), fitted
platform:
  clock: 1350000000
  cores: 120
  scratchpad: {size: 1572864}
  host:
    get:
      skew: {1: 0, 4: 324.37, 36: 387.2, 110: 1247.6}
    put:
      skew: {1: 0, 4: 501.39, 36: 553.91, 110: 1258.7}
  network: {per_byte: 0.017691, synchronisation: 706.55, per_command: 23.097}
  dma:
    per_byte: 0.016296
    get: {per_command: 37.175, latency: 456.95, alignment: 64}
    put: {per_command: 40.469, latency: 333.66, alignment: 16}
    latency_per_byte: {1: 0.0061401, 110: 0.016602}
    max_command: 16384
    max_lines: 1
  bus:
    get:
      per_byte: {1: 0.0068055, 4: 0.027222, 36: 0.13094, 110: 0.33308}
      per_command: 2.577
    put:
      per_byte: {1: 0.00809425, 4: 0.032377, 36: 0.19169, 110: 0.51866}
      per_command: 0.74546
    header: 78.032
    blocking: 0.008149
    duplex: half
  fitted:
    cores: {least: 1, most: 110}
    command: {least: 64, most: 16384}

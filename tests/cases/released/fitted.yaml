# Fitted by `dmatile calibrate` to the 4 measurements of measured.csv.
# The simulator's mean error on them is 7.80%, and 10.59% under 4-fold cross-validation.
# The rows cover this range, and anything outside it is an extrapolation:
#   schedule.cores: 8, 4
#   schedule.tile.j: 2, 4, 16
#   measured_cycles: 2300000, 1700000, 1230000, 4500000
# Each value with its 95% interval. Any other below is the scenario's own:
#   platform.dma.setup: 115.63 (0 to 311.447), NOT DETERMINED: the data only bound it; one choice of many that fit as well
platform:
  clock: 1000000000
  cores: 8
  scratchpad: {size: 65536}
  dma: {setup: 115.63, per_line: 20}
  bus: {per_byte: 0.0625}

# The platform on which frozen.csv was recorded as `blackhole`. It stays as it is when that preset is fitted anew.
platform:
  clock: 1350000000
  cores: 120
  scratchpad: {size: 1572864}
  host: {launch_growth: 0.14335, skew: 336.77}
  cluster: {link_per_byte: 0.0032982}
  dma:
    get: {issue: 35.678}
    put: {issue: 39.869, setup: 15.358}
    per_line: unknown
    latency: 453.74
    max_command: 16384
  bus:
    get:
      per_byte: {1: 0.00702875, 4: 0.028115, 36: 0.13187, 110: 0.3159}
      per_command: 2.5919
    put:
      per_byte: {1: 0.014532, 36: 0.18573, 110: 0.5091}
      per_command: 0.74983
      header: 79.505
    blocking: 0.011107
    duplex: half

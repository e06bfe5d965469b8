# The platform on which frozen.csv was recorded as `wormhole`. It stays as it is when that preset is fitted anew.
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

# Two kernels on one chip at the same time. They divide its multipliers, and their inputs share PCIe.
engine: {clock: 200MHz, pcie: 2GB/s, resources: {dsps: 2000}}
phases:
  filter: {ticks: 3e9, pipe: {dsps: 50}}
  histogram: {ticks: 1e9, pipe: {dsps: 50}, concurrent: true}
streams:
  image: {path: pcie_in, bytes: 400MB, phase: filter}
  samples: {path: pcie_in, bytes: 200MB, phase: histogram}

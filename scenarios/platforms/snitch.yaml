# One Snitch cluster: eight cores that share a scratchpad and a DMA engine
# Source: the cores, the scratchpad and the engine's width of 512 bits are published by ETH Zurich and the University of
# Bologna, in target/snitch_cluster/cfg/default.hjson of pulp-platform/snitch_cluster at 103c08a. The cost of a line is
# fitted by scripts/fit-pipelines to matrix-vector products in RTL simulation, from CAPS-UMU/myrtle at dfdbcd6.
# Leaves out: the latency of off-chip memory, conflicts on the 32 banks, and the barrier, which the measured kernels do
# not tell apart from their own cost of a step. The one engine serves the whole cluster, so use
# `schedule.fetch: collaborative`, and set platform.cluster.barrier.
platform:
  cores: 8
  scratchpad: {size: 128KiB, scope: cluster}
  dma:
    shared_channels: 1
    per_line: 2.7806 # fitted
  bus: {per_byte: 0.015625} # 64 bytes a cycle

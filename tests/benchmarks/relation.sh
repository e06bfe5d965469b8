#!/usr/bin/env bash
# Races the relation library against each MPI that is installed. Build dmatile first.
# Usage: tests/benchmarks/relation.sh [TEXT IN THE NAMES OF THE CASES TO RUN]
set -euo pipefail
cd "$(dirname "$0")/../.."

# Each MPI runs as a single process, which needs no network and no daemon.
export UCX_TLS=self OMPI_MCA_pml=ob1 OMPI_MCA_btl=self OMPI_MCA_ess_singleton_isolated=1

found=false
for mpi in mpich ompi-c; do
  pkg-config --exists "$mpi" || continue
  found=true
  read -ra flags <<<"$(pkg-config --cflags --libs glib-2.0 "$mpi")"
  "${CC:-cc}" -std=gnu17 -O2 -Wall -Isim tests/benchmarks/relation_mpi.c build/libdmatile_internal.a "${flags[@]}" -lcsv -lm \
    -o "build/relation-$mpi"
  "build/relation-$mpi" "$@"
done
$found || echo "Skipped: this benchmark needs MPI (apt-get install libmpich-dev or libopenmpi-dev)." >&2

#!/usr/bin/env bash
# A sweep as a Slurm job array: sbatch examples/sweep.sbatch
# Each task runs its share of the points, and the last to finish writes the rows. Submit it again to
# run what is missing.
#SBATCH --array=0-3
#SBATCH --time=10
weft sweep examples/allreduce.toml --vary size=64KiB,256KiB,1MiB,4MiB \
  --vary mmu.l2_entries=16,64 --out array

#!/usr/bin/env bash
# Times runs at packet fidelity in two builds of weft, in turn. `./run bench release` calls this.
set -euo pipefail
export LC_ALL=C

weft=$1 other=$2
pod=(run "$(dirname "$0")/../examples/pod.toml")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# least TRIES ARGUMENT... prints the least CPU seconds of the other build, and of this one.
least() {
  local program TIMEFORMAT='%U %S'
  for _ in $(seq "$1"); do
    for program in "$other" "$weft"; do
      { time "$program" "${@:2}" >/dev/null; } 2>"$scratch/seconds"
      awk '{ printf "%s ", $1 + $2 }' "$scratch/seconds"
    done
    echo
  done | awk 'NR == 1 || $1 < a { a = $1 } NR == 1 || $2 < b { b = $2 } END { print a, b }'
}

# row LABEL GOAL SECONDS
row() {
  awk -v label="$1" -v goal="$2" \
    '{ printf "  %-44s %7.2f %7.2f %7.2f %7s\n", label, $1, $2, $2 / $1, goal }' <<<"$3"
}

printf '  %-44s %7s %7s %7s %7s\n' 'CPU seconds' other this ratio goal
row "All-to-All, 16 GPUs, 128 MiB" 1 "$(least 5 collective alltoall --gpus 16 --size 128MiB)"
row "all-reduce, 64 GPUs, 8 MiB" 1 "$(least 5 collective allreduce --gpus 64 --size 8MiB)"
row "all-reduce, 8x8 torus, 2 MiB" 1 \
  "$(least 5 collective allreduce --torus 8x8 --size 2MiB --fidelity packet)"
row "All-to-All, 1,024 GPUs, 1 MiB" 0.67 "$(least 3 collective alltoall --gpus 1024)"
row "mlcc, 6 jobs, data one way" 1.5 "$(least 5 mlcc --jobs 6)"
row "mlcc, 4 jobs of 8 workers on a fat tree" 1.5 "$(least 5 mlcc --jobs 4 --iterations 3 \
  --protocol dctcp --set job.workers=8 --set job.parallelism=data --set network.topology=fat-tree)"
whole=$(least 5 "${pod[@]}")
addresses=$(least 5 "${pod[@]}" --set check.data_limit=0)
row "the example pod, without data" 1.5 "$addresses"
row "the example pod, what its data adds" 0.5 \
  "$(awk '{ print $1 - $3, $2 - $4 }' <<<"$whole $addresses")"

#!/usr/bin/env bash
# Runs each main path at its usual size and with about ten times the work, and compares the growth of
# time and memory with that of the work. `./run bench scaling` calls this, with the program to measure.
set -euo pipefail
export LC_ALL=C

weft=$(realpath "$1")
examples=$(realpath "$(dirname "$0")/../examples")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# cost WORK ARGUMENT... prints the least CPU seconds of three runs, that run's peak KiB, and the work.
# WORK is a number, or the key of the JSON that counts it.
cost() {
  local work=$1 TIMEFORMAT='%U %S'
  for _ in 1 2 3; do
    rm -rf swept
    { time env time -f %M -o peak "$weft" "${@:2}" --json >result.json; } 2>seconds
    [[ $1 =~ ^[0-9]+$ ]] || work=$(sed -n "/^ *\"$1\": [0-9]/{s/[^:]*: //;s/,//;p;q}" result.json)
    awk -v kib="$(<peak)" -v work="$work" '{ print $1 + $2, kib, work }' seconds
  done | sort -n | sed -n 1p
}

# row LABEL USUAL LARGE, each as `cost` prints it
row() {
  awk -v label="$1" '{
    printf "  %-44s %6.2f %6.2f %6.0f %6.0f %7.1f %7.1f %7.1f\n",
      label, $1, $4, $2 / 1024, $5 / 1024, $6 / $3, $4 / $1, $5 / $2 }' <<<"$2 $3"
}

# grow LABEL KEY USUAL LARGE ARGUMENT... puts each size in place of N. With no KEY the size is the work.
grow() {
  local arguments=("${@:5}") usual large
  usual=$(cost "${2:-$3}" "${arguments[@]//N/$3}")
  large=$(cost "${2:-$4}" "${arguments[@]//N/$4}")
  row "$1, $3 to $4" "$usual" "$large"
}

for count in 100000 1000000; do
  awk -v count=$count 'BEGIN { for (i = 0; i < count; i++) printf "%d,read\n", 2097152 + i * 256 % 2097152 }' \
    >"requests-$count.csv"
done
printf 'format = 1\ncommand = "checkpoint"\ncompute = 10\nwrite = 1\n' >point.toml
points() {
  cost "$1" sweep point.toml --vary "seed=$(seq -s, "$1")" --out swept
}

printf '  %-44s %13s %13s %23s\n' '' 'CPU seconds' 'peak MiB' 'growth of'
printf '  %-44s %6s %6s %6s %6s %7s %7s %7s\n' run usual large usual large work time memory
grow "translate, requests" "" 100000 1000000 translate requests-N.csv --memory "$examples/memory.csv" \
  --root 0x80000000 --mode sv39x4
grow "All-to-All on 16 GPUs, MiB" requests 32 320 collective alltoall --gpus 16 --size NMiB
# Only small runs would move real data, so these two check addresses at both sizes.
grow "All-to-All of 4 MiB, GPUs" requests 16 160 collective alltoall --gpus N --size 4MiB \
  --set check.kind=addresses
grow "packets on an 8x8 torus, KiB" requests 512 5120 collective allreduce --torus 8x8 --size NKiB \
  --algorithm trivance-bandwidth --fidelity packet --set check.kind=addresses
grow "steps on a ring, nodes" "" 3276 32760 collective allreduce --torus N --size 128MiB \
  --algorithm auto --fidelity step
grow "pace, ms" "" 200 2000 pace "$examples/flows.csv" --duration Nms
grow "mlcc, iterations" packets 10 100 mlcc --iterations N
grow "ocs on a dense matrix, ports" cycles 128 405 ocs --workload moe --ports N
grow "checkpoint, jobs" "" 10000 100000 checkpoint --compute N --write 0.9 --jobs N --start random \
  --cycles 100
grow "pod, iterations" "" 5 50 run "$examples/pod.toml" --set job.experts.iterations=N \
  --set job.dense.iterations=N
row "sweep, points, 50 to 500" "$(points 50)" "$(points 500)"

#!/usr/bin/env bash
# Measures the simulator itself, with the paper configuration.
set -euo pipefail
export LC_ALL=C

usage() {
  cat <<'END'
Usage: ./run bench [PART...]    (all by default)

The Link MMU, on an All-to-All:
  speed         times each engine on 16 GPUs and 32 MiB, and checks that their results agree
  instructions  counts the model's instructions for that run with callgrind
  memory        measures the model's peak memory on 64 GPUs and 256 MiB

The NIC rate limiter, on `weft mlcc`, in CPU time:
  packets       the model's data packets a second on the dumbbell, beside ns-3's
  flows         what a packet costs with 6 flows and with 4,096
  fat-tree      the model's peak memory on 288 GPUs
  nic-engines   the packets a second of rtl and lockstep, and a check of their results

WEFT names the program to measure; the default is build/bin/weft. weft-crosscheck stands beside it.
The status is 1 if the engines disagree, or if instructions or memory are over their budgets. A time
depends on the machine, so it is shown beside its goal and decides nothing.
END
}

readonly weft=${WEFT:-$(dirname "$0")/../build/bin/weft}
readonly timed_run=(collective alltoall --gpus 16 --size 32MiB --json)
readonly large_run=(collective alltoall --gpus 64 --size 256MiB --json)
readonly fat_tree_run=(mlcc --protocol dcqcn --jobs 36 --duty 0.2 --iterations 3 --set job.workers=8
  --set job.parallelism=data --set network.topology=fat-tree --set network.oversubscription=4)
readonly parts=(speed instructions memory packets flows fat-tree nic-engines)
readonly instruction_budget=600 memory_budget_mib=1024
status=0

# value KEY FILE prints the number under that key of weft's JSON.
value() {
  sed -n "s/^ *\"$1\": \([0-9.e+-]*\),\{0,1\}\$/\1/p" "$2" | grep .
}

result() {
  sed -n '/^  "result"/,/^  }/p' "$1" | grep .
}

# against_budget WHAT MEASURED BUDGET
against_budget() {
  local verdict=within
  if (($2 > $3)); then
    verdict=OVER
    status=1
  fi
  echo "$1: $2 ($verdict the budget of $3)"
}

# compare_with_model ENGINE, once its JSON and the model's are in the scratch folder.
compare_with_model() {
  result "$scratch/$1.json" >"$scratch/$1.result"
  if ! diff "$scratch/model.result" "$scratch/$1.result" >&2; then
    echo "bench: the result on $1 differs from the model's" >&2
    status=1
  fi
}

speed() {
  local engine requests seconds model_seconds
  echo "All-to-All, 16 GPUs, 32 MiB"
  printf '  %-10s %10s %16s %14s\n' engine seconds requests/second 'times model'
  for engine in model rtl lockstep; do
    "$weft" "${timed_run[@]}" --engine "$engine" >"$scratch/$engine.json"
    requests=$(value requests "$scratch/$engine.json")
    seconds=$(value wall_seconds "$scratch/$engine.json")
    : "${model_seconds:=$seconds}"
    awk -v e="$engine" -v r="$requests" -v s="$seconds" -v m="$model_seconds" \
      'BEGIN { printf "  %-10s %10.3f %16.0f %14.1f\n", e, s, r / s, s / m }'
    compare_with_model "$engine"
  done
}

instructions() {
  local total requests
  valgrind --quiet --tool=callgrind --callgrind-out-file="$scratch/callgrind" \
    "$weft" "${timed_run[@]}" >"$scratch/counted.json"
  total=$(sed -n 's/^summary: //p' "$scratch/callgrind" | grep .)
  requests=$(value requests "$scratch/counted.json")
  against_budget "Instructions a request, whole process, model engine" \
    $(((total + requests - 1) / requests)) "$instruction_budget"
}

# peak_memory WHAT ARGUMENT...
peak_memory() {
  local kib
  env time -f %M -o "$scratch/peak" "$weft" "${@:2}" >/dev/null
  kib=$(<"$scratch/peak")
  against_budget "Peak memory in MiB, $1" $(((kib + 1023) / 1024)) "$memory_budget_mib"
}

# packet_rate NAME FLAG... prints the data packets a CPU second of a whole `weft mlcc`.
packet_rate() {
  env time -f '%U %S' -o "$scratch/cpu" "$weft" mlcc "${@:2}" --json >"$scratch/$1.json"
  awk -v p="$(value packets "$scratch/$1.json")" '{ printf "%.0f\n", p / ($1 + $2) }' "$scratch/cpu"
}

# The best of five, because a busy machine can halve the speed of one.
best_rate() {
  for _ in 1 2 3 4 5; do
    packet_rate timed "$@"
  done | sort -n | tail -n 1
}

packets() {
  local protocol rate
  echo "Data packets a second, each acknowledged, 6 jobs on the dumbbell (goal: 3000000)"
  for protocol in reno cubic dctcp dcqcn swift homa; do
    rate=$(best_rate --protocol "$protocol" --jobs 6)
    printf '  %-28s %10d\n' "$protocol" "$rate"
  done
  "$(dirname "$weft")/weft-crosscheck" reno 6 |
    awk 'NR > 1 { printf "  %-28s %10d\n", "6 long Reno flows in " $3, $NF }'
}

flows() {
  local few many
  few=$(best_rate --jobs 6)
  many=$(best_rate --jobs 1 --set job.flows=4096)
  awk -v f="$few" -v m="$many" 'BEGIN {
    printf "A packet costs %.0f ns with 6 flows and %.0f ns with 4,096: %.2f times (goal: 2)\n",
      1e9 / f, 1e9 / m, f / m }'
}

nic_engines() {
  local engine rate
  echo "Data packets a second, 2 Reno jobs, one iteration of 20 ms"
  "$weft" mlcc --iterations 1 --json >"$scratch/model.json"
  compare_with_model model
  for engine in rtl lockstep; do
    rate=$(packet_rate "$engine" --iterations 1 --engine "$engine")
    printf '  %-28s %10d\n' "$engine" "$rate"
    compare_with_model "$engine"
  done
}

(($# > 0)) || set -- "${parts[@]}"
for part; do
  if [[ $part == -h || $part == --help ]]; then
    usage
    exit 0
  elif [[ " ${parts[*]} " != *" $part "* || $part == *' '* ]]; then
    echo "bench: found '$part'; allowed: ${parts[*]}" >&2
    exit 2
  fi
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for part; do
  case $part in
    speed) speed ;;
    instructions) instructions ;;
    memory) peak_memory "64 GPUs, 256 MiB" "${large_run[@]}" ;;
    packets) packets ;;
    flows) flows ;;
    fat-tree) peak_memory "fat tree of 288 GPUs" "${fat_tree_run[@]}" ;;
    nic-engines) nic_engines ;;
  esac
done
exit "$status"

#!/usr/bin/env bash
# Measures the simulator itself, on an All-to-All with the paper configuration.
set -euo pipefail
export LC_ALL=C

usage() {
  cat <<'END'
Usage: ./run bench [speed] [instructions] [memory]    (all three by default)

  speed         times each engine on 16 GPUs and 32 MiB, and checks that their results agree
  instructions  counts the model's instructions for that run with callgrind
  memory        measures the model's peak memory on 64 GPUs and 256 MiB

WEFT names the program to measure; the default is build/bin/weft.
The status is 1 if the engines disagree, or if instructions or memory are over their budgets.
END
}

readonly weft=${WEFT:-$(dirname "$0")/../build/bin/weft}
readonly timed_run=(collective alltoall --gpus 16 --size 32MiB --json)
readonly large_run=(collective alltoall --gpus 64 --size 256MiB --json)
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

speed() {
  local engine requests seconds model_seconds
  echo "All-to-All, 16 GPUs, 32 MiB"
  printf '  %-10s %10s %16s %14s\n' engine seconds requests/second 'times model'
  for engine in model rtl lockstep; do
    "$weft" "${timed_run[@]}" --engine "$engine" >"$scratch/$engine.json"
    result "$scratch/$engine.json" >"$scratch/$engine.result"
    requests=$(value requests "$scratch/$engine.json")
    seconds=$(value wall_seconds "$scratch/$engine.json")
    : "${model_seconds:=$seconds}"
    awk -v e="$engine" -v r="$requests" -v s="$seconds" -v m="$model_seconds" \
      'BEGIN { printf "  %-10s %10.3f %16.0f %14.1f\n", e, s, r / s, s / m }'
    if ! diff "$scratch/model.result" "$scratch/$engine.result" >&2; then
      echo "bench: the result on $engine differs from the model's" >&2
      status=1
    fi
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

memory() {
  local kib
  env time -f %M -o "$scratch/peak" "$weft" "${large_run[@]}" >/dev/null
  kib=$(<"$scratch/peak")
  against_budget "Peak memory in MiB, 64 GPUs, 256 MiB" $(((kib + 1023) / 1024)) "$memory_budget_mib"
}

(($# > 0)) || set -- speed instructions memory
for part; do
  case $part in
    speed | instructions | memory) ;;
    -h | --help)
      usage
      exit 0
      ;;
    *)
      echo "bench: found '$part'; allowed: speed, instructions, memory" >&2
      exit 2
      ;;
  esac
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for part; do
  case $part in
    speed) speed ;;
    instructions) instructions ;;
    memory) memory ;;
  esac
done
exit "$status"

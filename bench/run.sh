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

The OCS scheduler, on 4 switches with a delta of 1% unless it says otherwise:
  ocs           all three of these
  ocs-speed     the RTL's cycles beside software SPECTRA's time on one core. The RTL gets a time only
                where ./run synth has routed its configuration. Adds WEFT_TEST_DATA/traffic/*.csv.
  ocs-best      the CPU time of the algorithm best on 100 ports
  ocs-memory    the model's peak memory and CPU time on a dense matrix of 512 ports

The torus, at step fidelity:
  torus         each algorithm's CPU time on 16x16x16, and the peak memory of auto on 32x32x32 and on
                a ring of 32,768

Checkpoints, in the fast form:
  checkpoint    the CPU time and peak memory of 100,000 jobs for 100 cycles, and the time over that of
                10,000 jobs

The whole pod:
  pod           the CPU time of examples/pod.toml on each engine, and a check of their results

Flow fidelity:
  simgrid       flows a CPU second beside SimGrid's, and a check that both simulate the same time
  large         the CPU time and peak memory of an all-reduce on 131,072 GPUs, and on a tenth of them
  train         the same for steps of large models, and for a search

Every main path:
  scaling       how time and memory grow with about ten times the work
  release       the CPU time of packet fidelity beside that of the build WEFT_OTHER; only when named

WEFT names the program to measure; the default is build/bin/weft. The other programs of the
benchmarks stand beside it, and ./run synth's summary is in ../synth from there.
The status is 1 if the engines disagree, or if instructions or memory are over their budgets. A time
depends on the machine, so it is shown beside its goal and decides nothing.
END
}

readonly weft=${WEFT:-$(dirname "$0")/../build/bin/weft}
readonly timed_run=(collective alltoall --gpus 16 --size 32MiB --json)
readonly large_run=(collective alltoall --gpus 64 --size 256MiB --json)
readonly fat_tree_run=(mlcc --protocol dcqcn --jobs 36 --duty 0.2 --iterations 3 --set job.workers=8
  --set job.parallelism=data --set network.topology=fat-tree --set network.oversubscription=4)
readonly parts=(speed instructions memory packets flows fat-tree nic-engines ocs torus checkpoint pod
  simgrid large train scaling)
readonly other_parts=(ocs-speed ocs-best ocs-memory release)
readonly instruction_budget=600 memory_budget_mib=1024 ocs_memory_budget_mib=256
readonly torus_memory_budget_mib=2048 checkpoint_memory_budget_mib=256 flow_memory_budget_mib=2048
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

# routed_mhz CONFIG prints the OCS scheduler's clock, if that configuration was routed.
routed_mhz() {
  local summary
  summary=$(dirname "$weft")/../synth/summary.json
  [[ -f $summary ]] || return 0
  tr -d ' \n' <"$summary" | tr '}' '\n' |
    sed -n "/\"block\":\"ocs\"/{/\"config\":\"$1\"/s/.*\"fmax_mhz\":\([0-9.]\{1,\}\).*/\1/p;}"
}

# ocs_row LABEL CONFIG ARGUMENT...
ocs_row() {
  local run=(ocs "${@:3}" --config "$2" --switches 4 --delta 1% --json) cycles delta mhz
  "$weft" "${run[@]}" --matrix-out "$scratch/matrix.csv" >"$scratch/model.json"
  "$weft" "${run[@]}" --engine rtl >"$scratch/rtl.json"
  compare_with_model model
  compare_with_model rtl
  cycles=$(value cycles "$scratch/rtl.json")
  delta=$(value delta_units "$scratch/rtl.json")
  mhz=$(routed_mhz "$2")
  "$(dirname "$weft")/weft-spectra-speed" "$scratch/matrix.csv" "$2" 4 "$delta" |
    awk -v label="$1" -v config="$2" -v cycles="$cycles" -v mhz="$mhz" '
      { software = software (NR > 1 ? ", " : "") $2 " " $1 }
      END {
        rtl = mhz == "" ? "not routed" : sprintf("%.3f at %.0f MHz", cycles / mhz / 1000, mhz)
        printf "  %-22s %-6s %7d  %-17s %s\n", label, config, cycles, rtl, software
      }'
}

ocs_speed() {
  local file
  echo "SPECTRA: the RTL with loading and output, and software's solve alone on one core"
  printf '  %-22s %-6s %7s  %-17s %s\n' matrix config cycles 'RTL, ms' 'software, ms'
  if [[ -d ${WEFT_TEST_DATA:-} ]]; then
    for file in "$WEFT_TEST_DATA"/traffic/*.csv; do
      [[ ! -f $file ]] || ocs_row "$(basename "$file" .csv)" paper "$file"
    done
  fi
  ocs_row "MoE, dense 64x64" paper --workload moe
  ocs_row "MoE, dense 32x32" fpga --workload moe --ports 32
  ocs_row "benchmark, 100x100" paper --workload benchmark
}

# cost ARGUMENT... leaves the CPU seconds and the peak KiB of a whole `weft` in a file.
cost() {
  env time -f '%U %S %M' -o "$scratch/time" "$weft" "$@" --json >/dev/null
  awk '{ printf "%.2f %d\n", $1 + $2, $3 }' "$scratch/time" >"$scratch/cost"
}

ocs_best() {
  local workload seconds
  for workload in benchmark moe; do
    cost ocs --workload "$workload" --ports 100 --algorithm best
    read -r seconds _ <"$scratch/cost"
    echo "CPU seconds of best, $workload on 100 ports: $seconds (goal: 1)"
  done
}

ocs_memory() {
  local switches seconds kib
  for switches in 4 64; do
    cost ocs --workload moe --ports 512 --switches "$switches"
    read -r seconds kib <"$scratch/cost"
    against_budget "Peak memory in MiB, dense 512 ports on $switches switches, in $seconds CPU seconds" \
      $(((kib + 1023) / 1024)) "$ocs_memory_budget_mib"
  done
}

torus() {
  local run=(collective allreduce --fidelity step --size 128MiB) algorithm shape seconds kib
  echo "CPU seconds of an all-reduce on 16x16x16 at step fidelity (goal: 2)"
  for algorithm in {trivance,bruck,swing}-{latency,bandwidth} recursive-doubling halving-doubling \
    bucket auto; do
    cost "${run[@]}" --torus 16x16x16 --algorithm "$algorithm"
    read -r seconds _ <"$scratch/cost"
    printf '  %-28s %10s\n' "$algorithm" "$seconds"
  done
  for shape in 32x32x32 32768; do
    cost "${run[@]}" --torus "$shape" --algorithm auto
    read -r seconds kib <"$scratch/cost"
    against_budget "Peak memory in MiB, auto on $shape, in $seconds CPU seconds" \
      $(((kib + 1023) / 1024)) "$torus_memory_budget_mib"
  done
}

# fleet_cost JOBS FLAG... prints the least CPU seconds of three runs, and that run's peak KiB.
fleet_cost() {
  for _ in 1 2 3; do
    env time -f '%U %S %M' -o "$scratch/time" "$weft" checkpoint --compute "$1" --write 0.9 \
      --jobs "$1" --start random --cycles 100 "${@:2}" >/dev/null
    awk '{ printf "%.2f %d\n", $1 + $2, $3 }' "$scratch/time"
  done | sort -n | sed -n 1p
}

# fleet_row LABEL FLAG...
fleet_row() {
  local few many
  few=$(fleet_cost 10000 "${@:2}")
  many=$(fleet_cost 100000 "${@:2}")
  awk -v label="$1" -v few="${few% *}" -v many="${many% *}" 'BEGIN {
    printf "%s: %.2f CPU seconds (goal: 10), %.1f times those of 10,000 jobs (goal: 15)\n",
      label, many, many / few }'
  against_budget "  Peak memory in MiB" $(((${many#* } + 1023) / 1024)) \
    "$checkpoint_memory_budget_mib"
}

checkpoint() {
  echo "100,000 jobs with random starts for 100 cycles, at a load of 0.9"
  fleet_row "The table"
  fleet_row "JSON" --json
  fleet_row "JSON, with a cap and jitter" --json --cap 5000 --jitter 10
}

pod() {
  local engine
  echo "examples/pod.toml, in CPU seconds (goal: about 60 in lockstep)"
  for engine in model rtl lockstep; do
    env time -f '%U %S' -o "$scratch/cpu" "$weft" run "$(dirname "$0")/../examples/pod.toml" \
      --json --engine "$engine" >"$scratch/$engine.json"
    awk -v e="$engine" '{ printf "  %-10s %8.1f\n", e, $1 + $2 }' "$scratch/cpu"
    compare_with_model "$engine"
  done
}

simgrid() {
  local pattern
  echo "Flows a CPU second (goal: 3 times SimGrid's on rings, 100 times on the All-to-All)"
  printf '  %-16s%10s%10s%10s%11s\n' pattern Weft SimGrid times 'time apart'
  for pattern in ring-128 ring-1024 alltoall-128; do
    "$(dirname "$weft")/weft-simgrid" "$pattern" || status=1
  done
}

# allreduce_cost GPUS FLAG... prints the least CPU seconds of five runs, and that run's peak KiB.
allreduce_cost() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3 4 5; do
    { time env time -f %M -o "$scratch/peak" "$weft" collective allreduce --size 1GiB --gpus "$1" \
      --gpus-per-rack 8 --fidelity flow "${@:2}" >/dev/null; } 2>"$scratch/time"
    awk -v kib="$(<"$scratch/peak")" '{ print $1 + $2, kib }' "$scratch/time"
  done | sort -n | sed -n 1p
}

large() {
  local fabric few many
  echo "An all-reduce of 1 GiB on 131,072 GPUs in racks of 8"
  for fabric in rail fat-tree; do
    few=$(allreduce_cost 13104 --fabric "$fabric")
    many=$(allreduce_cost 131072 --fabric "$fabric")
    awk -v label="$fabric" -v few="${few% *}" -v many="${many% *}" 'BEGIN {
      printf "%s: %.2f CPU seconds, %.1f times those of 13,104 GPUs (goal: 12)\n",
        label, many, many / few }'
    against_budget "  Peak memory in MiB" $(((${many#* } + 1023) / 1024)) "$flow_memory_budget_mib"
  done
}

# train_row LABEL SECONDS MIB ARGUMENT...
train_row() {
  local seconds kib
  cost train "${@:4}"
  read -r seconds kib <"$scratch/cost"
  against_budget "$1: $seconds CPU seconds (goal: $2); peak memory in MiB" $(((kib + 1023) / 1024)) "$3"
}

train() {
  local llama=(llama3-405b --sequence 8192 --tp 8 --pp 16 --interleave 8 --zero 1 --sequence-parallel)
  train_row "Llama-3 405B on 16,384 GPUs" 10 1024 "${llama[@]}" --gpus 16384 --batch 2048
  train_row "  on 131,072" 100 10240 "${llama[@]}" --gpus 131072 --batch 16384
  train_row "  on 16,384, with ECMP and a straggler" 60 1024 "${llama[@]}" --gpus 16384 --batch 2048 \
    --fabric fat-tree --set straggler=1.2
  train_row "DeepSeek-V3 on 2,048, with skewed routing" 60 1024 deepseek-v3 --gpus 2048 --batch 15360 \
    --sequence 4096 --pp 16 --ep 64 --zero 1 --precision fp8 --recompute full --set skew=0.5
  train_row "A search for Llama-3 70B on 1,024" 60 1024 llama3-70b --gpus 1024 --batch 1024 \
    --sequence 8192 --search
  train_row "  for DeepSeek-V3" 60 1024 deepseek-v3 --gpus 1024 --batch 4096 --sequence 4096 --search
}

(($# > 0)) || set -- "${parts[@]}"
for part; do
  if [[ $part == -h || $part == --help ]]; then
    usage
    exit 0
  elif [[ " ${parts[*]} ${other_parts[*]} " != *" $part "* || $part == *' '* ]]; then
    echo "bench: found '$part'; allowed: ${parts[*]} ${other_parts[*]}" >&2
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
    ocs)
      ocs_speed
      ocs_best
      ocs_memory
      ;;
    ocs-speed) ocs_speed ;;
    ocs-best) ocs_best ;;
    ocs-memory) ocs_memory ;;
    torus) torus ;;
    checkpoint) checkpoint ;;
    pod) pod ;;
    simgrid) simgrid ;;
    large) large ;;
    train) train ;;
    release) "$(dirname "$0")/release.sh" "$weft" "${WEFT_OTHER:?names the other build of weft}" ;;
    scaling) "$(dirname "$0")/scaling.sh" "$weft" ;;
  esac
done
exit "$status"

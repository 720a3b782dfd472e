#!/usr/bin/env bash
# Builds weft-fuzz, and runs each target from the examples. `./run fuzz` calls this.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

all=(matrix tables chakra groups msccl models nccl values scenario machine sweep)
seed=1
if [[ ${1:-} == --seed=* ]]; then
  seed=${1#*=}
  shift
fi
seconds=${1:-60}
targets=("${@:2}")
if [[ ! "$seed $seconds" =~ ^[1-9][0-9]{0,9}\ ([1-9][0-9]{0,8}|--build)$ ]] ||
  grep -qvxFf <(printf '%s\n' '' "${all[@]}") <(printf '%s\n' "${targets[@]}"); then
  echo "usage: ./run fuzz [--seed=N] [SECONDS [TARGET...]]   or, only to build it: ./run fuzz --build"
  echo "Each target gets that much of the processor's time; default 60, and: ${all[*]}"
  [[ $seconds == --help ]] && exit 0 || exit 2
fi
((${#targets[@]} > 0)) || targets=("${all[@]}")

out=build/fuzz
mkdir -p "${all[@]/#/$out/corpus/}" "${all[@]/#/$out/findings/}"
# Several runs may start at once.
exec 9>$out/lock
flock 9
cmake -S . -B $out -G Ninja --log-level=WARNING -DWEFT_FUZZ=ON -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_COMPILER="$PWD/build/conda/clang-22-22.1.0/bin/clang++-22" -DWEFT_MPI=OFF \
  -DWEFT_{MMU,NIC,OCS}_RTL=none >/dev/null
cmake --build $out --parallel "$(nproc)" --target weft-fuzz
[[ $seconds != --build ]] || exit 0

cp examples/demand.csv $out/corpus/matrix
cp examples/tiny_model.json $out/corpus/models
cp examples/nccl.log $out/corpus/nccl
cp examples/{flows,requests,memory}.csv $out/corpus/tables
cp examples/trace/step.0.et $out/corpus/chakra
gzip -n <examples/trace/step.0.et >$out/corpus/chakra/step.0.et.gz
cp examples/*.toml tests/cli/format1/*.{json,toml} $out/corpus/scenario
cp machines/*.toml $out/corpus/machine
cp tests/cli/format1/sweep/{sweep,points/1}.json $out/corpus/sweep
cp examples/*.xml $out/corpus/msccl
# Each line is a target, and then a seed with printf's escapes.
number=0
while read -r target text; do
  number=$((number + 1))
  printf '%b' "$text" >"$out/corpus/$target/seed-$number"
done <tests/fuzz/seeds.txt
exec 9>&-

# Some readers take files, and a sweep waits for the disk.
scratch=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Earlier findings are tried again. The target itself keeps the limits on the processor's time, so
# those on the wall clock are only for a reader that waits.
fuzz() {
  local log=build/fuzz/$1-$seed.log findings=build/fuzz/findings/$1
  mkdir "$scratch/$1"
  if TMPDIR=$scratch/$1 WEFT_FUZZ_TARGET=$1 WEFT_FUZZ_SECONDS=$seconds build/fuzz/bin/weft-fuzz \
    "build/fuzz/corpus/$1" "$findings" -seed="$seed" -max_len=8192 -len_control=100 -timeout=1800 \
    -report_slow_units=1800 -rss_limit_mb=1024 -entropic_scale_per_exec_time=1 \
    -print_final_stats=1 -artifact_prefix="$findings/" &>"$log"; then
    echo "$1: no finding in $seconds s and $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs"
  else
    echo "$1: a finding; see $log"
    return 1
  fi
}
export -f fuzz
export scratch seconds seed
printf '%s\n' "${targets[@]}" | xargs --max-procs "$(nproc)" -I{} bash -c "fuzz {}"

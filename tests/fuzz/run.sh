#!/usr/bin/env bash
# Builds weft-fuzz, and runs each target from the examples. `./run fuzz` calls this.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

all=(matrix tables chakra scenario values msccl models)
seconds=${1:-60}
targets=("${@:2}")
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]] || grep -qvxFf <(printf '%s\n' '' "${all[@]}") <(printf '%s\n' "${targets[@]}"); then
  echo "usage: ./run fuzz [SECONDS [TARGET...]]   for each target; default 60, and: ${all[*]}"
  [[ $seconds == --help ]] && exit 0 || exit 2
fi
((${#targets[@]} > 0)) || targets=("${all[@]}")

out=build/fuzz
cmake -S . -B $out -G Ninja --log-level=WARNING -DWEFT_FUZZ=ON -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_COMPILER="$PWD/build/conda/clang-22-22.1.0/bin/clang++-22" -DWEFT_MPI=OFF \
  -DWEFT_{MMU,NIC,OCS}_RTL=none >/dev/null
cmake --build $out --parallel "$(nproc)" --target weft-fuzz

mkdir -p "${all[@]/#/$out/corpus/}" $out/findings
cp examples/demand.csv $out/corpus/matrix
cp examples/tiny_model.json examples/nccl.log $out/corpus/models
cp examples/{flows,requests,memory}.csv $out/corpus/tables
cp examples/trace/step.0.et $out/corpus/chakra
cp examples/*.toml tests/cli/format1/result.json $out/corpus/scenario
cp examples/*.xml $out/corpus/msccl
# Each line is a target, and then a seed with printf's escapes.
number=0
while read -r target seed; do
  number=$((number + 1))
  printf '%b' "$seed" >"$out/corpus/$target/seed-$number"
done <tests/fuzz/seeds.txt

fuzz() {
  local log=build/fuzz/$1.log
  if WEFT_FUZZ_TARGET=$1 build/fuzz/bin/weft-fuzz "build/fuzz/corpus/$1" -seed=1 -max_total_time="$2" \
    -max_len=4096 -timeout=5 -rss_limit_mb=1024 -artifact_prefix="build/fuzz/findings/$1-" &>"$log"; then
    echo "$1: $(tail -n 1 "$log")"
  else
    echo "$1: a finding; see $log"
    return 1
  fi
}
export -f fuzz
printf '%s\n' "${targets[@]}" | xargs --max-procs "$(nproc)" -I{} bash -c "fuzz {} $seconds"

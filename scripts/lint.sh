#!/usr/bin/env bash
# Checks the format, lint and types of all code. `./run lint` prepares the tools and calls this.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PWD/build/venv/bin:$PATH

files() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

mapfile -t cpp < <(files '*.cpp' '*.hpp' '*.c' '*.h' '*.js')
mapfile -t rtl < <(files '*.sv' ':!*_registers.sv')
mapfile -t shell < <(files '*.sh' '*.sbatch' run .ci/run)
mapfile -t python < <(files '*.py')

if [[ ${1:-} == --fix ]]; then
  clang-format -i "${cpp[@]}"
  verible-verilog-format --inplace "${rtl[@]}"
  ruff format --quiet "${python[@]}"
fi

echo "lint: format"
clang-format --dry-run --Werror "${cpp[@]}"
verible-verilog-format --verify --inplace "${rtl[@]}"
ruff format --quiet --check "${python[@]}"

echo "lint: what only older libraries accept"
if grep -l 'fmt::join' "${cpp[@]}" | xargs grep -L '<fmt/ranges.h>' | grep .; then
  echo "These use fmt::join, which fmt 11 declares only in <fmt/ranges.h>." >&2
  exit 1
fi
if grep -nE '\b(js|json)::(error_code|error_category|system_error)\b' "${cpp[@]}"; then
  echo "Boost 1.87 has these only in boost::system." >&2
  exit 1
fi

echo "lint: scripts"
shellcheck --external-sources "${shell[@]}"
ruff check --quiet "${python[@]}"
mypy --no-error-summary "${python[@]}"

echo "lint: generated registers"
python scripts/registers.py --check

echo "lint: the sign-off's table"
python -B scripts/signoff.py --check

scripts/lint_rtl.sh verilator
scripts/lint_rtl.sh build/conda/verilator-5.052/bin/verilator

echo "lint: FuseSoC cores"
python scripts/cores.py --check
for core in weft:ip:{mmu,nic,ocs}; do
  scripts/fusesoc.sh --target lint_tiny "$core"
done
for list in rtl/*/weft_*_*.f; do
  top=$(basename "$list" .f)
  scripts/fusesoc.sh --target lint_fpga "weft:ip:${top#weft_}"
done
scripts/fusesoc.sh --target lint weft:ip:nic_gate --Depth 37
scripts/fusesoc.sh --target lint weft:example:design

echo "lint: C++ warnings"
cmake --build build --parallel "$(nproc)"

echo "lint: clang-tidy"
# It takes the files as the build groups them. Those that need ns-3 or SimGrid are optional, and
# Verilator's are not ours. GCC has checked for deprecated calls, and clang would find one inside
# std::stable_sort.
{
  sed -n 's/^ *"file": "\(.*\/Unity\/[^"]*\)".*/\1/p' build/compile_commands.json | sort -u >build/unity_files
  cat build/unity_files
  files '*.cpp' ':!bench/ns3/ns3_dumbbell.cpp' ':!bench/simgrid/simgrid.cpp' ':!examples/own_rtl' |
    grep -vxFf <(xargs sed -n "s|^#include \"$PWD/\(.*\)\"|\1|p" <build/unity_files)
} |
  xargs --max-procs "$(nproc)" --max-args 1 \
  build/conda/clang-tools-22.1.0/bin/clang-tidy -p build --quiet \
  --extra-arg=-Wno-deprecated-declarations --extra-arg=-Wno-unknown-warning-option \
  2> >(grep -v 'warnings\? generated' >&2)

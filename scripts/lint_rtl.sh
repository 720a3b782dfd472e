#!/usr/bin/env bash
# Lints every top in every configuration, and the example design, with the Verilator given.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
verilator=${1:?usage: scripts/lint_rtl.sh VERILATOR}

# Findings go to standard error. Newer versions print statistics to standard output.
lint() {
  "$verilator" --lint-only -Wall --assert "$@" >/dev/null
}

echo "lint: RTL, with $("$verilator" --version)"
lint constraints/weft_harness.sv
lint --top-module weft_board -F rtl/board/weft_board.f
lint --top-module example_top -F rtl/weft.f examples/design/example_top.sv
lint --timing --top-module example_bring_up -F rtl/weft.f examples/design/*.sv
lint --top-module example_top -F rtl/weft.f examples/design/example_top.sv \
  -F tb/dpi/sv/weft_checkers.f tb/dpi/sv/*_bind.sv
for config in rtl/*/configs/{,*/}*.cfg tests/rtl/*/*.cfg; do
  # Both rtl/nic/configs/gate and tests/rtl/nic_gate configure nic_gate.
  top=$(dirname "${config#*rtl/}" | sed 's|/configs||; s|/|_|')
  mapfile -t sizes < <(sed -n 's/^[A-Z]/-G&/p' "$config")
  lint --top-module "weft_$top" "${sizes[@]}" -F "rtl/${top%%_*}/weft_$top.f"
done

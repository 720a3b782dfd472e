#!/usr/bin/env bash
# Tries a .deb outside the checkout, as a user would. With --fetch, it also builds the last commit
# through FetchContent and tries that. `./run package` calls this.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
package=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "package: $*" >&2
  exit 1
}

# expect TEXT COMMAND...
expect() {
  "${@:2}" >output 2>&1 || fail "${*:2} failed: $(<output)"
  grep -q "$1" output || fail "${*:2} did not print '$1': $(<output)"
}

# try_runs WEFT EXAMPLES
try_runs() {
  expect "the RTL and the model agreed" "$1" collective alltoall --gpus 16 --size 1MiB --engine lockstep
  expect "tokens a second" "$1" train llama3-8b --gpus 16 --batch 16 --sequence 4096 --tp 2 --zero 1
  rm -f pod.html
  expect "OCS scheduler" "$1" run "$2/pod.toml" --report pod.html
  grep -q "<canvas" pod.html || fail "the report has no plot"
}

# build SOURCE FOLDER [OPTION...]
build() {
  expect "Build files have been written" cmake -G Ninja -S "$1" -B "$2" "${@:3}"
  expect Linking cmake --build "$2" --parallel "$(nproc)"
}

echo "package: some runs"
dpkg --extract "$package" root
prefix=$scratch/root/usr
try_runs "$prefix/bin/weft" "$prefix/share/weft/examples"

echo "package: the licence"
expect "Apache License" cat "$prefix/share/weft/LICENSE"
expect "Chart.js" cat "$prefix/share/doc/weft/copyright"

echo "package: the other ways of docs/guide/install.md"
expect "Inst weft" apt install --simulate --reinstall "$package"
expect Installing cmake --install "$checkout/build" --prefix local
expect "^weft " local/bin/weft --version
# With the flags of the checkout's build, ccache has all of it.
werror=$(grep ^WEFT_WERROR: "$checkout/build/CMakeCache.txt")
build "$checkout" libs -DWEFT_PROGRAMS=OFF "-D$werror"
expect libweft_driver.a cmake --install libs --prefix libraries

echo "package: the headers need nothing that is not installed"
find "$prefix/include/weft" -name '*.hpp' -printf '#include "%P"\n' >headers.cpp
g++ -std=c++20 -fsyntax-only -I "$prefix/include/weft" headers.cpp

echo "package: examples/own_rtl, without and with a bug"
build "$prefix/share/weft/examples/own_rtl" own -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
expect "agree, over [1-9]" own/testbench
build "$prefix/share/weft/examples/own_rtl" own -DTICK_NS=5
own/testbench 2>output && fail "the testbench misses a timer that runs fast"
grep -q "the model says" output || fail "the testbench failed for another reason: $(<output)"

if [[ ${2:-} == --fetch ]]; then
  echo "package: FetchContent"
  mkdir project
  cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(Mine LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(weft GIT_REPOSITORY "file://$checkout" GIT_TAG $(git -C "$checkout" rev-parse HEAD))
FetchContent_MakeAvailable(weft)
add_executable(mine \${weft_SOURCE_DIR}/examples/golden_model.cpp)
target_link_libraries(mine PRIVATE Weft::mmu_model Weft::driver)
END
  build project fetched -DWEFT_MMU_RTL=paper -DWEFT_NIC_RTL=none -DWEFT_OCS_RTL=none
  expect "in 62 cycles" fetched/mine
  try_runs fetched/_deps/weft-build/bin/weft fetched/_deps/weft-src/examples
fi

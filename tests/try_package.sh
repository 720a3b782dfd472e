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
grep -q libweft_dpi.so output || fail "the libraries come without the C interface"

echo "package: the headers need nothing that is not installed"
find "$prefix/include/weft" -name '*.hpp' -printf '#include "%P"\n' >headers.cpp
g++ -std=c++20 -fsyntax-only -I "$prefix/include/weft" headers.cpp

echo "package: examples/own_rtl, without and with a bug"
build "$prefix/share/weft/examples/own_rtl" own -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
expect "agree, over [1-9]" own/testbench
build "$prefix/share/weft/examples/own_rtl" own -DTICK_NS=5
own/testbench 2>output && fail "the testbench misses a timer that runs fast"
grep -q "the model says" output || fail "the testbench failed for another reason: $(<output)"

echo "package: examples/checkers, without and with a fault in each block"
cp -r "$prefix/share/weft/examples/checkers" checkers
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name weft-dpi.pc)")
export PKG_CONFIG_PATH
expect "a model alone says that it is a WOCS" make -C checkers OBJCACHE=ccache
cp output agreed
for block in mmu nic ocs; do
  expect "u_$block.u_dut.u_checker: [1-9][0-9]\{4\} cycles agreed .* 0 failed" cat agreed
  (ulimit -c 0 && make -C checkers FAULT=$block >output 2>&1) && fail "the checker misses the fault in $block"
  grep -q "u_$block.u_dut.u_checker.*: cycle [0-9]*: [a-z_]*_o.*: expected .*, found" output ||
    fail "the fault in $block ended the run for another reason: $(<output)"
done

echo "package: C through pkg-config, and C and TLM through CMake"
read -ra flags < <(pkg-config --cflags --libs weft-dpi)
cc -std=c99 -pedantic -Wall -Wextra -Werror "$prefix/share/weft/examples/golden_model.c" "${flags[@]}"
expect "has sent 2500 bytes" env LD_LIBRARY_PATH="$(pkg-config --variable=libdir weft-dpi)" ./a.out
mkdir users
cat >users/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(Users LANGUAGES C CXX)
find_package(Weft 0.2 REQUIRED COMPONENTS tlm)
add_executable(from_c $prefix/share/weft/examples/golden_model.c)
target_link_libraries(from_c PRIVATE Weft::dpi)
add_executable(platform $prefix/share/weft/examples/tlm_platform.cpp)
target_link_libraries(platform PRIVATE Weft::tlm_rtl Weft::driver)
END
build users used -DCMAKE_PREFIX_PATH="$prefix"
expect "has sent 2500 bytes" used/from_c
for backend in model lockstep; do
  expect "the makespan is 14 ticks" used/platform $backend
done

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

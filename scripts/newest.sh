#!/usr/bin/env bash
# Builds and tests Weft with conda-forge's current tools and libraries, in build/newest. Options go
# to ctest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/install.sh
source scripts/install.sh

packages=(
  gxx cmake ninja verilator libboost-devel fmt cli11 pugixml tomlplusplus gtest gmock zlib lz4-c
  openmpi
)
tools=$PWD/build/newest/tools
system=$PWD/build/newest/system
build=build/newest/build

update_tools() {
  if [[ -d $tools/conda-meta ]]; then
    conda_forge install "$tools" "${packages[@]}"
    conda_forge update "$tools" --all
  else
    conda_forge create "$tools" "${packages[@]}"
  fi
}

# conda-forge has no SystemC and no protozero. Links bring in the system's, without the rest of
# /usr/include, which would mix two C libraries.
link_system_libraries() {
  local include
  include=$(pkg-config --variable=includedir systemc)
  mkdir -p "$system"/{include,lib/pkgconfig}
  ln -sf "$include"/{systemc,systemc.h,sysc,tlm,tlm.h,tlm_core,tlm_utils} /usr/include/protozero \
    "$system/include"
  ln -sf "$(pkg-config --variable=libarchdir systemc)"/libsystemc*.so* "$system/lib"
  sed -e "s|^includedir=.*|includedir=$system/include|" -e "s|^libarchdir=.*|libarchdir=$system/lib|" \
    "$(pkg-config --variable=pcfiledir systemc)/systemc.pc" >"$system/lib/pkgconfig/systemc.pc"
}

versions() {
  local package
  for package in "${packages[@]}"; do
    basename "$tools/conda-meta/$package"-[0-9]*.json | sed -E 's/-([^-]+)-[^-]+$/ \1/'
  done
  echo "systemc $(pkg-config --modversion systemc), the system's"
}

update_tools
link_system_libraries
used=$(versions)
printf 'newest: building with\n%s\n' "$used"

# A new package's files may be older than what was built from the last one.
[[ -f $build/versions && $(<"$build/versions") == "$used" ]] || rm -rf "$build"
mkdir -p "$build"
echo "$used" >"$build/versions"

pkg_config=$(command -v pkg-config)
export PATH=$tools/bin:$PATH CXX=$tools/bin/g++
cmake -S . -B "$build" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$tools;$system" \
  -DPKG_CONFIG_EXECUTABLE="$pkg_config" >/dev/null
cmake --build "$build" --parallel "$(nproc)" -- -k 0
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"

echo "newest: the bring-up example"
scripts/fusesoc.sh --target sim weft:example:design
printf 'newest: passed with\n%s\n' "$used"

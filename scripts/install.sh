# shellcheck shell=bash
# Installs what `run` finds missing: Debian packages, and pinned tools under build/venv and
# build/conda.

# shellcheck disable=SC2034  # read by `run`
BUILD_PACKAGES=(
  g++ cmake ninja-build ccache pkg-config verilator libsystemc-dev zlib1g-dev libfmt-dev libcli11-dev
  libpugixml-dev libprotozero-dev libtomlplusplus-dev libboost1.81-dev libgtest-dev libgmock-dev
  libjs-chart.js
)

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Any Boost from 1.81 will do, and Debian's versions of it cannot be installed together.
has_boost() {
  local version
  version=$(awk '$1 == "#define" && $2 == "BOOST_VERSION" { print $3 }' \
    /usr/include/boost/version.hpp 2>/dev/null) || return 1
  ((${version:-0} >= 108100))
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. This needs your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $package == libboost* ]] && has_boost; then
      continue
    fi
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing with apt: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  if ! apt-cache show libboost1.81-dev >/dev/null 2>&1; then
    missing=("${missing[@]/#libboost1.81-dev/libboost-dev}")
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Each argument names a file scripts/requirements/NAME.txt.
install_python_tools() {
  local name wanted
  for name in "$@"; do
    wanted=scripts/requirements/$name.txt
    if cmp -s "$wanted" "build/venv/$name.installed"; then
      continue
    fi
    install_packages python3-venv
    echo "Installing with pip, into build/venv: $(paste -sd ' ' "$wanted")" >&2
    [[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
    build/venv/bin/pip install --quiet --disable-pip-version-check --requirement "$wanted"
    cp "$wanted" "build/venv/$name.installed"
  done
}

# Each argument is NAME=VERSION, a program of conda-forge, and after a space any that go with it.
# It goes to build/conda/NAME-VERSION/bin.
install_conda_tools() {
  local wanted packages folder conda
  for wanted in "$@"; do
    read -ra packages <<<"$wanted"
    folder=build/conda/${packages[0]/=/-}
    [[ ! -e $folder/installed ]] || continue
    if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
      echo "This needs $wanted from conda-forge, and so micromamba, mamba or conda on the PATH." >&2
      return 1
    fi
    echo "Installing from conda-forge, into $folder: $wanted" >&2
    rm -rf "$folder"
    "$conda" create --yes --quiet --prefix "$PWD/$folder" --override-channels --channel conda-forge \
      "${packages[@]}" >/dev/null
    touch "$folder/installed"
  done
}

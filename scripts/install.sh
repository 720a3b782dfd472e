# shellcheck shell=bash
# Installs what `run` finds missing: Debian packages, and pinned tools under build/venv and
# build/conda.

# shellcheck disable=SC2034  # read by `run`
BUILD_PACKAGES=(
  g++ cmake ninja-build ccache pkg-config verilator libsystemc-dev zlib1g-dev liblz4-dev libfmt-dev
  libcli11-dev libpugixml-dev libprotozero-dev libtomlplusplus-dev libboost-dev libgtest-dev
  libgmock-dev libjs-chart.js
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

# The package of Boost's headers. Debian 12's default is 1.74, and it has 1.81 under another name.
boost_package() {
  local default
  default=$(apt-cache show --no-all-versions libboost-dev | sed -n 's/^Version: //p')
  if dpkg --compare-versions "$default" ge 1.81; then
    echo libboost-dev
  else
    echo libboost1.81-dev
  fi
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

  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  missing=("${missing[@]/#libboost-dev/$(boost_package)}")
  echo "Installing with apt: ${missing[*]}" >&2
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

# conda_forge VERB FOLDER ARGUMENT... creates, installs into or updates an environment.
conda_forge() {
  local conda
  if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "This needs ${*:3} from conda-forge, and so micromamba, mamba or conda on the PATH." >&2
    return 1
  fi
  "$conda" "$1" --yes --quiet --prefix "$2" --override-channels --channel conda-forge "${@:3}" \
    >/dev/null
}

# Each argument is NAME=VERSION, a program of conda-forge, and after a space any that go with it.
# It goes to build/conda/NAME-VERSION/bin.
install_conda_tools() {
  local wanted packages folder
  for wanted in "$@"; do
    read -ra packages <<<"$wanted"
    folder=build/conda/${packages[0]/=/-}
    [[ ! -e $folder/installed ]] || continue
    echo "Installing from conda-forge, into $folder: $wanted" >&2
    rm -rf "$folder"
    conda_forge create "$PWD/$folder" "${packages[@]}" || return
    touch "$folder/installed"
  done
}

# Debian's libsimgrid-dev would replace Boost by the default version, so it is only unpacked.
unpack_simgrid() {
  [[ ! -d build/simgrid/usr ]] || return 0
  local library package
  library=$(apt-cache depends libsimgrid-dev | grep -om1 'libsimgrid[0-9][^ ]*')
  install_packages "$library"
  mkdir -p build/simgrid
  (cd build/simgrid && apt-get download -qq libsimgrid-dev "$library" >&2)
  for package in build/simgrid/*.deb; do
    dpkg --extract "$package" build/simgrid
  done
}

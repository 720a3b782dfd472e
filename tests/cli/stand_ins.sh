# shellcheck shell=bash
# Stands in for those programs of the manual that a test cannot run, and checks as much of each
# command as it can. docs_commands_test.cpp sources this before each command, with CHECKOUT and
# BUILD set to Weft's folders.

export HOME=$PWD PYTHONDONTWRITEBYTECODE=1
# What lets mpirun start more ranks than there are cores, and as root.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

complain() {
  echo "$*" >&2
  exit 1
}

# A name in capitals, which the reader fills in.
placeholder='^\[?[A-Z_]+(\.\.\.)?\]?$'

# has_words TEXT WORD... passes over numbers and placeholders.
has_words() {
  local word
  for word in "${@:2}"; do
    [[ $word =~ ^[0-9.e]+$ || $word =~ $placeholder ]] ||
      grep -qE -e "(^|[^[:alnum:]_-])$word([^[:alnum:]_-]|$)" <<<"$1" ||
      complain "nothing knows '$word'"
  done
}

# is_run_by FILE TEXT, where the file is .ci/run or one that it calls.
is_run_by() {
  grep -qF -e "$2" "$CHECKOUT/$1" || complain "$1 does not run '$2'"
}

has_cmake_options() {
  local word
  for word; do
    [[ $word != -D* ]] || grep -q "^$(cut -d= -f1 <<<"${word#-D}"):[^U]" "$BUILD/CMakeCache.txt" ||
      complain "the build has no option '$word'"
  done
}

selects_tests() {
  # From a folder of its own, so that it leaves the log of the ctest that runs this alone.
  mkdir -p listing
  echo "subdirs(\"$BUILD\")" >listing/CTestTestfile.cmake
  "$CTEST" --test-dir listing --show-only "$@" | grep 'Total Tests: [1-9]' ||
    "$CTEST" --test-dir listing --show-only | grep _NOT_BUILT || complain "no test matches '$*'"
}

# takes SCRIPT ARGUMENT... has the script parse the arguments, and stop at a --help behind them.
takes() {
  local word words=() program=("$CHECKOUT/$1") help
  [[ $1 != *.py ]] || program=(python3 "${program[@]}")
  for word in "${@:2}"; do
    [[ $word =~ $placeholder ]] || words+=("$word")
  done
  help=$("${program[@]}" "${words[@]}" --help) || complain "$1 refuses '${*:2}'"
  # It would report an unknown flag only after the last argument.
  has_words "$help" "${@:2}"
}

# Every job installs packages and builds, so none runs here. It must exist, and its help must know
# its arguments.
function ./run {
  local job=$1 usage
  shift
  usage=$("$CHECKOUT/run" --help)
  [[ $job == --help ]] && return
  grep -q "^  $job " <<<"$usage" || complain "./run has no job '$job'"

  case $job in
    build | test | demo | lint | package | bringup | export | sanitize | formal | synth)
      is_run_by .ci/run "./run $job"
      ;;
    # These write into the checkout. The lint runs their scripts, and compares.
    registers | cores | signoff) is_run_by scripts/lint.sh "scripts/$job.py --check" ;;
    # These take from minutes to hours, or need ns-3, so CI has no time for them.
    newest | bench | bitstream | crosscheck | studies | soak | coverage | mutate | netlist | fuzz) ;;
    *) complain "say here what runs ./run $job, or why nothing does" ;;
  esac

  (($# > 0)) || return 0
  case $job in
    build) has_cmake_options "$@" ;;
    test | sanitize | newest) selects_tests "$@" ;;
    bench) takes bench/run.sh "$@" ;;
    fuzz) has_words "$("$CHECKOUT/tests/fuzz/run.sh" --help)" "$@" ;;
    crosscheck) has_words "$(weft mlcc --help)" "$@" ;;
    formal) takes tb/formal/formal.py "$@" ;;
    synth | export | bitstream) takes "constraints/$job.py" "$@" ;;
    coverage) takes scripts/measure_coverage.py "$@" ;;
    soak | mutate | netlist | signoff) takes "scripts/$job.py" "$@" ;;
    studies)
      if [[ -f $CHECKOUT/bench/$1/studies.cpp ]]; then
        has_words "$(<"$CHECKOUT/bench/$1/studies.cpp")" "${@:2}"
      elif [[ -f $CHECKOUT/bench/$1_studies.py ]]; then
        takes "bench/$1_studies.py" "${@:2}"
      else
        takes bench/mlcc_studies.py "$@"
      fi
      ;;
    *) has_words "$(sed -n "/^  $job /,/^  [a-z]/p" <<<"$usage")" "$@" ;;
  esac
}

# A build takes minutes. .ci/run configures, builds and tests the checkout, and `./run package`
# tries each way to install it and builds examples/own_rtl and examples/checkers.
cmake() {
  has_cmake_options "$@"
  local word
  for word; do
    [[ $word == -D* || $word != -* ]] || has_words "$(<"$CHECKOUT/tests/try_package.sh")" "$word"
  done
}
ctest() { is_run_by run "ctest $*"; }
function build/testbench { is_run_by tests/try_package.sh own/testbench; }
make() { is_run_by tests/try_package.sh "make -C checkers ${1%%=*}"; }

# A test installs nothing. `./run package` has apt go through the steps without taking them.
sudo() {
  [[ $* == "apt install ./build/weft_"*.deb ]] || complain "nothing runs 'sudo $*'"
  is_run_by tests/try_package.sh "apt install --simulate"
}

# There is no board, so a command that wants one gets a simulated one while it lasts.
if grep -q simulated.tty "$0"; then
  weft-board-sim --link simulated.tty &
  trap 'kill $!; wait' EXIT
  until [[ -e simulated.tty ]]; do kill -0 $! && sleep 0.05 || exit; done
fi
function build/bin/weft-board-sim { has_words "$(weft-board-sim --help)" "$1"; }
openFPGALoader() {
  [[ $3 == "build/board/$2.bit" ]] || complain "./run bitstream does not write $3"
  takes constraints/bitstream.py "$1" "$2"
}

# Slurm needs daemons. These run the tasks one after the other, with the variables that it sets.
srun() {
  [[ $1 == -n ]] || complain "this srun takes only -n"
  local task
  for ((task = 0; task < $2; task++)); do
    SLURM_STEP_NUM_TASKS=$2 SLURM_PROCID=$task "${@:3}" || return
  done
}
sbatch() {
  local last task
  last=$(sed -n 's/^#SBATCH --array=0-//p' "$1")
  [[ $last ]] || complain "this sbatch takes only a job array from 0"
  for ((task = 0; task <= last; task++)); do
    SLURM_ARRAY_TASK_COUNT=$((last + 1)) SLURM_ARRAY_TASK_ID=$task bash "$1" || return
  done
}

# shellcheck shell=bash
# bash-completion loads this, and the program knows its own flags.
eval "$("${1:-weft}" completion bash)"

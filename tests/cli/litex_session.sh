#!/usr/bin/env bash
# Reads and writes registers of the board at DEVICE with LiteX's own server and client.
set -euo pipefail
device=${1:?usage: litex_session.sh DEVICE}
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')

litex_server --uart --uart-port "$device" --uart-baudrate 2000000 --bind-port "$port" >&2 &
trap 'kill $!; wait' EXIT

client() {
  litex_cli --port "$port" --csr-csv "$(dirname "$0")/../../rtl/board/csr.csv" "$@"
}
for _ in {1..200}; do
  client --write board_scratch 0xcafef00d 2>/dev/null && break
  sleep 0.1
done
client --write ocs_delta 0x1234
for register in board_block_type board_scratch ocs_block_type ocs_delta; do
  client --read "$register"
done

#!/bin/sh
# Writes memory.csv and requests.csv for `weft translate --root 0 --mode sv57x4`.
#
# usage: scattered_pages.sh PAGES [IN_A_ROW]
#
# The table maps PAGES pages of 4 KiB, up to 262,144, to scattered frames. The requests are for 256
# bytes each, and go through all pages in order. With IN_A_ROW, from 1 to 16, there are instead
# 32,768 of them, and so many in a row go to each random page.
set -eu

awk -v pages="${1:?usage: scattered_pages.sh PAGES [IN_A_ROW]}" -v in_a_row="${2:-0}" '
  function put(address, frame, flags) { printf "%d,%d\n", address, frame * 1024 + flags >"memory.csv" }
  function ask(region) { printf "%d,write\n", region * 256 >"requests.csv" }
  function random(limit) { state = state * 48271 % 2147483647; return state % limit }
  BEGIN {
    pointer = 1; leaf = 215; state = 1
    # The root has frames 0 to 3, the next three levels frames 4 to 6, and level 0 those from 7.
    put(0, 4, pointer); put(4 * 4096, 5, pointer); put(5 * 4096, 6, pointer)
    for (page = 0; page < pages; page++) {
      if (page % 512 == 0) put(6 * 4096 + page / 512 * 8, 7 + page / 512, pointer)
      put(7 * 4096 + page * 8, 1048576 + page * 648055 % 1048576, leaf)
    }
    if (in_a_row == 0) for (n = 0; n < pages * 16; n++) ask(n)
    else for (n = 0; n < 32768; n++) {
      if (n % in_a_row == 0) region = random(pages) * 16 + random(17 - in_a_row)
      ask(region++)
    }
  }'

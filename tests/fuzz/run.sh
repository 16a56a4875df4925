#!/bin/bash
# Fuzzes each parser with libFuzzer, under ASan and UBSan. It needs Clang and its runtime libraries.
#
#   tests/fuzz/run.sh [SECONDS [PARSER...]]
#
# With no SECONDS, each parser gets a fixed number of runs from a fixed seed, as in CI. The parsers
# are the folders of seeds/. A finding is left in build-fuzz/, and ends the script with an error.
set -euo pipefail
cd "$(dirname "$0")/../.."

budget=(-seed=1 -runs=20000)
if (($# > 0)); then budget=(-max_total_time="$1") && shift; fi
if (($# == 0)); then
  seeds=(tests/fuzz/seeds/*)
  set -- "${seeds[@]##*/}"
fi

cmake -S tests/fuzz/targets -B build-fuzz -DCMAKE_CXX_COMPILER="${CXX:-clang++}" >/dev/null
cmake --build build-fuzz --parallel "${JOBS:-2}" >/dev/null
for parser in "$@"; do
  target=$parser
  bytes=4096
  case $parser in
    hmmer? | bracket) target=profiles ;;
    fast?) target=sequences ;;
    pressed) bytes=16384 ;; # The smallest pressed profile has 7 kB.
  esac
  corpus=build-fuzz/corpus/$parser
  log=build-fuzz/$parser.log
  mkdir -p "$corpus"
  if ! "build-fuzz/fuzz_$target" "${budget[@]}" -max_len="$bytes" -timeout=10 \
    -artifact_prefix="build-fuzz/$parser-" "$corpus" "tests/fuzz/seeds/$parser" 2>"$log"; then
    tail -n 60 "$log"
    exit 1
  fi
  echo "$parser: $(tail -n 1 "$log")"
done

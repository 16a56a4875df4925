#!/usr/bin/env bash
# symbols.sh NM LIBRARY OBJECT...
#
# Fails if one instruction set's objects define a weak function that the library also has from
# another object: the linker could give that copy to a CPU that cannot run it. Also fails if they
# have a static initializer, which would run before the CPU is asked.
set -euo pipefail
export LC_ALL=C
nm=$1 library=$2
shift 2

# Each weak function, and how many objects define it.
weak() { "$nm" --defined-only "$@" | awk '$2 == "W" { print $3 }' | sort | uniq -c | awk '{ print $2, $1 }'; }

[[ $("$nm" --defined-only "$@" | wc -l) -gt 0 ]]
found=$(
  join <(weak "$@") <(weak "$library") | awk '$3 > $2 && $1 != "__clang_call_terminate" { print $1 }'
  "$nm" "$@" | awk '/_GLOBAL__sub_I/ { print $3 }'
)
if [[ -n $found ]]; then
  c++filt <<<"$found"
  exit 1
fi

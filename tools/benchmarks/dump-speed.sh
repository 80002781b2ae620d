#!/usr/bin/env bash
# Times ili-verify beside wc -w on dumps joined into one file, and beside an empty
# C++ program on the first of them. Needs hyperfine and GNU time.
set -euo pipefail

if [[ $# -ne 2 ]]; then
  echo "usage: dump-speed.sh ILI_VERIFY DIRECTORY_OF_EXPANDER_DUMPS" >&2
  exit 2
fi
tool=$(realpath "$1") dumps=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

find "$dumps" \( -name '*.expand.ili' -o -name '*.qdbg' \) -print0 | sort -z >files
xargs -0 cat <files >joined.ili
export LC_ALL=C
# A dump with an error in it is timed like any other.
compare() { hyperfine --shell=none --ignore-failure --warmup 2 --min-runs 7 "$@"; }

wc -c joined.ili
compare 'wc -w joined.ili' "$tool --jobs=1 joined.ili" "$tool --jobs=2 joined.ili"

# The file of the median size.
xargs -0 stat --format='%s %n' <files | sort -n >sizes
typical=$(sed -n "$((($(wc -l <sizes) + 1) / 2))s/^[0-9]* //p" sizes)
cp "$typical" typical.ili
printf '#include <iostream>\nint main() {}\n' | c++ -O2 -x c++ - -o empty
wc -c typical.ili
compare ./empty "$tool typical.ili"

copies=$((1000000000 / $(wc -c <joined.ili) + 1))
for ((copy = 0; copy < copies; ++copy)); do cat joined.ili; done |
  command time --format="$copies copies on standard input: %e s, %M KB" "$tool" - >/dev/null ||
  (($? == 1))

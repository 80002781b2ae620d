#!/usr/bin/env bash
# Counts, with callgrind, the instructions that -x 160 2 adds to a flang2 with the
# plugin, beside those that a stock flang2 spends in its own verifier.
set -euo pipefail

if [[ $# -lt 2 ]]; then
  cat >&2 <<'TEXT'
usage: plugin-cost.sh STOCK_BIN PLUGIN_BIN [SOURCE...]

Each BIN is the directory that holds flang1 and flang2 of a Release build. Sources
are compiled in the order given, so modules go first. Without any, generated
programs are used. OPTIONS (default -O2) is passed to utils/flang-compile.
TEXT
  exit 2
fi

here=$(cd "$(dirname "$0")" && pwd)
stock=$(realpath "$1") plugin=$(realpath "$2")
shift 2
sources=()
for source in "$@"; do sources+=("$(realpath "$source")"); done
read -ra options <<<"${OPTIONS:--O2}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

generate() { # name, repeats, statement with # for the count
  {
    echo "subroutine $1(a, b, n, s)"
    echo "  integer :: n, i; real(8) :: a(n, n), b(n), s"
    for ((count = 1; count <= $2; ++count)); do echo "  ${3//#/$count}"; done
    echo "end"
  } >"$1.f90"
  sources+=("$work/$1.f90")
}
if [[ ${#sources[@]} -eq 0 ]]; then
  generate tiny 1 's = s + #'
  generate small 5 'do i = 1, n; b(i) = b(i) + a(i, #) * s; end do'
  generate arithmetic 500 'b(#) = b(#) * a(#, n) + s / #'
  generate loops 200 'do i = 1, n; b(i) = b(i) + a(i, #) * s; end do'
  generate branches 500 'if (b(#) > s) s = a(#, #)'
  generate calls 500 'call step#(b(#), s, n + #)'
  generate output 100 'print *, b(#), s'
fi

count() { # compiler directory, source, flag 160, functions to count in; all without any
  local functions=("${@:4}")
  FLANG_BIN=$1 FLANG2="valgrind -q --tool=callgrind --callgrind-out-file=profile \
    ${functions[*]/#/--toggle-collect=} $1/flang2" \
    "$here/../../utils/flang-compile" "$2" "${options[@]}" "-I$(dirname "$2")" -- -x 160 "$3" \
    >log 2>&1 || { cat log >&2; return 1; }
  awk '/^summary:/ { print $2 }' profile
}

row() { awk '{ printf "%-34s %12d %12d %7.2f\n", $1, $2, $3, $3 / $2 }' <<<"$*"; }
printf '%-34s %12s %12s %7s\n' source stock plugin ratio
all_stock=0 all_added=0
for source in "${sources[@]}"; do
  spent=$(count "$stock" "$source" 2 'verify_ili(*' 'verify_function_ili(*')
  # A module of declarations has no ILI.
  ((spent != 0)) || continue
  # The plugin wraps functions of Flang's, so only the whole process shows its cost.
  with=$(count "$plugin" "$source" 2)
  without=$(count "$plugin" "$source" 0)
  added=$((with - without))
  row "$(basename "$source")" "$spent" "$added"
  all_stock=$((all_stock + spent)) all_added=$((all_added + added))
done
row total "$all_stock" "$all_added"

#!/usr/bin/env bash
# Runs random expressions as Flang compiles them, and compares with the evaluator.
set -euo pipefail

if [[ $# -lt 5 ]]; then
  cat >&2 <<'TEXT'
usage: compare.sh ILI_EXPRESSIONS PLUGIN_BIN FIRST_SEED LAST_SEED 0|1 [LIBRARY...]

PLUGIN_BIN holds flang1, and a flang2 with the plugin, for this machine. Each seed
gives 500 expressions. The fifth argument is the value of -ieee. The libraries are
libpgmath and Flang's runtime. CLANG (default clang) compiles the LLVM IR, and
must read the version that Flang writes.
TEXT
  exit 2
fi

here=$(cd "$(dirname "$0")" && pwd)
generator=$(realpath "$1")
FLANG_BIN=$(realpath "$2")
export FLANG_BIN
libraries=() mode=()
for library in "${@:6}"; do libraries+=("$(realpath "$library")"); done
if (($5)); then mode=(--ieee); fi
read -ra clang <<<"${CLANG:-clang}"
compile=("$here/../../utils/flang-compile" e.f90 -O2 --)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

worst=0
for ((seed = $3; seed <= $4; ++seed)); do
  "$generator" generate --seed "$seed" --routines 500 >e.f90
  status=0
  # A wrong rewrite fails the checked compile, but leaves its snapshot.
  "${compile[@]}" -ieee "$5" -x 160 10 >log 2>&1 || true
  "${compile[@]}" -ieee "$5" >log 2>&1 &&
    "${clang[@]}" -w -shared -fPIC e.ll "${libraries[@]}" -lm -o e.so >>log 2>&1 || status=2
  echo "seed $seed:"
  if ((status)); then
    head -n 3 log
  else
    "$generator" compare e.snapshot.ili ./e.so "${mode[@]}" || status=$?
  fi
  worst=$((status > worst ? status : worst))
done
exit "$worst"

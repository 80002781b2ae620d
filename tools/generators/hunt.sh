#!/usr/bin/env bash
# Compiles random expressions with the plugin, and prints the findings of the value rules.
set -euo pipefail

if [[ $# -lt 4 ]]; then
  cat >&2 <<'TEXT'
usage: hunt.sh ILI_EXPRESSIONS PLUGIN_BIN FIRST_SEED LAST_SEED [flang2 argument...]

PLUGIN_BIN holds flang1, and a flang2 with the plugin. Each seed gives 2,000
statements. GENERATE holds options for the generator, such as --quads. The exit
status is 1 if there is a finding, and 2 if a compile failed for another reason.
TEXT
  exit 2
fi

here=$(cd "$(dirname "$0")" && pwd)
generator=$(realpath "$1")
FLANG_BIN=$(realpath "$2")
# Continue the compile after a finding of any rule.
export FLANG_BIN ILI_VERIFY_OPTIONS=--no-fail
read -ra options <<<"${GENERATE:-}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

found=0 failed=0
for ((seed = $3; seed <= $4; ++seed)); do
  "$generator" generate --seed "$seed" --routines 20 --statements 100 "${options[@]}" \
    >"seed$seed.f90"
  status=0
  # flang1 does not terminate on a few programs.
  timeout 60 "$here/../../utils/flang-compile" "seed$seed.f90" -O2 -- "${@:5}" >log 2>&1 ||
    status=$?
  if grep -E '\[(rewrite|ilm)-value\]$' log; then found=1; fi
  if ((status)); then
    echo "seed $seed: status $status: $(grep -m 1 -E '^F90-[SF]-' log)" >&2
    failed=2
  fi
  rm -f "seed$seed".*
done
exit $((failed ? failed : found))

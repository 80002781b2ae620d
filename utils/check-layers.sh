#!/usr/bin/env bash
# Fails if a directory of lib/ or include/ili/ includes a later layer.
set -euo pipefail
cd "$(dirname "$0")/.."

layers=(Support IR Target Analysis Semantics Rules Verify Dump Compare Report Plugin Flang)
status=0
for ((index = 0; index + 1 < ${#layers[@]}; ++index)); do
  later=$(IFS='|' && echo "${layers[*]:index+1}")
  if grep -rnE "#include [\"<](ili/)?($later)/" lib include/ili | grep -E "^(lib|include/ili)/${layers[index]}/"; then
    echo "error: ${layers[index]} includes a later layer" >&2
    status=1
  fi
done
exit "$status"

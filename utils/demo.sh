#!/usr/bin/env bash
# Builds ili-verify, and runs it on the dump of a real bug in Classic Flang.
set -euo pipefail
cd "$(dirname "$0")/.."

utils/build.sh build
status=0
build/bin/ili-verify examples/bessel.ili || status=$?
# 1 says that the bug was found.
((status == 1))

#!/usr/bin/env bash
# Installs what the command needs, and builds it.
# usage: build.sh DIRECTORY [CMake option...]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/utils/install-packages.sh" g++ make cmake llvm-dev zlib1g-dev libboost-dev \
  libcli11-dev nlohmann-json3-dev
cmake -S "$root" -B "$@"
cmake --build "$1" --parallel "$(nproc)"

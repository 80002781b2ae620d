#!/usr/bin/env bash
# Installs what the tests need, builds them and runs them.
# usage: test.sh [CMake option...]
set -euo pipefail
cd "$(dirname "$0")/.."

utils/install-packages.sh catch2 graphviz zstd git file dpkg-dev lintian binutils
utils/build.sh build -DILI_BUILD_TESTS=ON "$@"
ctest --test-dir build --output-on-failure --parallel "$(nproc)"

#!/usr/bin/env bash
# Uses the installed package, the .deb and the checkout as an outside project does.
set -euo pipefail

source_dir=$1 build_dir=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

expect_link_kind_error() {
  local status=0
  "$@" >out || status=$?
  [[ $status -eq 1 ]] && grep -q 'error: .*\[link-kind\]' out
}
expect_fork_rule_error() {
  local status=0
  "$@" >out || status=$?
  [[ $status -eq 1 ]] && grep -q 'error: .*\[no-widening-load\]' out
}
build_example() { # build directory, CMake options...
  cmake -S example -B "$@"
  cmake --build "$1" --parallel "$(nproc)"
  expect_link_kind_error "$1/build-and-verify"
  expect_fork_rule_error "$1/check-dump" <"$source_dir/unittests/Inputs/programs/kernels.ili"
}

# Moved, to show that nothing depends on where it was installed.
cmake --install "$build_dir" --prefix "$work/staged" >/dev/null
mv staged prefix
cpack --config "$build_dir/CPackConfig.cmake" -B deb
dpkg-deb --extract deb/ili-verify_*.deb unpacked
for root in prefix unpacked/usr; do
  expect_link_kind_error "$root/bin/ili-verify" "$root/share/doc/ili-verify/examples/bessel.ili"
  ls "$root"/share/man/man1/ili-verify.1* "$root"/include/ili/Plugin/Session.h \
    "$root"/share/ili-verify/{cmake/Flang{Plugin,Hooks}.cmake,lib/Flang/Adapter.cpp}
done

# Every link of the manual leads to a file of the package.
find unpacked/usr/share/doc -name '*.md' | while read -r page; do
  sed -E 's/\]\(/\n&/g' "$page" | sed -En 's/^\]\(([^:)#]+)[)#].*/\1/p' |
    (cd "$(dirname "$page")" && xargs --no-run-if-empty ls -d >/dev/null)
done
# Only the project's owner can give an address.
lintian --fail-on error --suppress-tags malformed-contact deb/ili-verify_*.deb

cp -r prefix/share/doc/ili-verify/examples/api example
build_example found "-DCMAKE_PREFIX_PATH=$work/prefix"

# A repository of the sources in the working tree, committed or not.
git init --quiet --initial-branch=main origin
cp -r "$source_dir"/{CMakeLists.txt,cmake,include,lib} origin
git -C origin add .
git -C origin -c user.name=test -c user.email= commit --quiet --message=sources
build_example fetched "-DILI_GIT_URL=file://$work/origin"

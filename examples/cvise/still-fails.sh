#!/bin/sh
# An interestingness test for C-Vise. It succeeds if SOURCE gives a finding of RULE
# and, if MAKER is set, the creation site is in the compiler function of that name.
#
#   SOURCE=big.f90 RULE=link-kind MAKER=exp_ac FFLAGS='-c -O2' \
#     cvise --not-c still-fails.sh big.f90
: "${SOURCE:?names the Fortran file}" "${RULE:?names the rule}"

# shellcheck disable=SC2086 # FFLAGS holds several words.
ILI_VERIFY_OPTIONS="--report-dir=\"\$PWD/records\" --no-fail" \
  timeout 60 "${FC:-flang}" "$SOURCE" ${FFLAGS--c} >/dev/null 2>&1
ili-verify --max-findings=1000 records 2>/dev/null |
  grep -Eq "^cause [0-9]+: $RULE${MAKER:+ from $MAKER}[ ,]"

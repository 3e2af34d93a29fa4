#!/usr/bin/env bash
# Runs a library's programs under ANYWARP_DEBUG=api, and fails unless they pass and each function of its table has
# succeeded in one of them. Usage: call_every_function.sh C_COMPILER TABLE PROGRAM...
set -euo pipefail
trace=$(mktemp)
trap 'rm -f "$trace"' EXIT

status=0
for program in "${@:3}"; do "$program" 2>>"$trace" || status=1; done
grep -Ev '^anywarp: \w+\(.*\) = ' "$trace" || true

functions=$("$1" -E -P -x c '-DANYWARP_API(name,...)=name' '-DANYWARP_REFUSED(...)=' "$2" | grep -Eo '\w+')
echo "$(wc -l <<<"$functions") functions"
if grep -vxFf <(sed -En 's/^anywarp: (\w+)\(.*_SUCCESS$/\1/p' "$trace" | sort -u) <<<"$functions"; then
  echo "no test calls those"
  status=1
fi
exit $status

#!/usr/bin/env bash
# A recording is read back, and a wrong value in it fails. Usage: recording_test.sh INSTRUCTION_TEST
set -euo pipefail
file=$(mktemp)
trap 'rm -f "$file"' EXIT

ANYWARP_RECORD=$file "$1"
ANYWARP_RECORDING=$file "$1"
sed -Ei '1s/\t[0-9a-f]+ /\tbad /' "$file"
output=$(ANYWARP_RECORDING=$file "$1" 2>&1) && exit 1
[[ $output == *"the recording of "*" gave bad, expected "* ]]

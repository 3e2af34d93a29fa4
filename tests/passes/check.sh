#!/usr/bin/env bash
# check.sh FILECHECK SOURCE PREFIX COMMAND...
set -euo pipefail
"${@:4}" 2>&1 | "$1" "$2" --check-prefix="$3"

#!/usr/bin/env bash
# Checks each program of a file, and holds its findings to its comments, as programs.cuh explains.
# Usage: planted_test.sh ANYWARP SOURCE BINARY [CHECK_OPTION...]
set -uo pipefail
anywarp=$1 source=$2 binary=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failed=0 count=0

# comments PROGRAM WORD: for each, the line and the word that follows.
comments() {
  awk -v program="$1" -v word="$2" '/^namespace / { inside = $2 == program }
    inside && match($0, "// " word "( |$)") { print NR " " substr($0, RSTART + RLENGTH) }' "$source" | sort
}

for program in $(sed -n 's/^PROGRAM(\(\w*\)).*/\1/p' "$source"); do
  count=$((count + 1))
  "$anywarp" check --patience 0.3 --sarif "$work/sarif" "${@:4}" -- "$binary" "$program" >"$work/log" 2>&1
  status=$?
  expected=$(comments "$program" finds)
  found=$(jq -r '.runs[0].results[] | .ruleId as $kind
    | .locations[0], (.relatedLocations[] | select(.message.text | test("to order the two|^in the other stream")))
    | "\(.physicalLocation.region.startLine) \($kind)"' "$work/sarif" | sort -u)
  unnoted=$(comments "$program" noted | while read -r line; do grep -q "^[^ ].*:$line: note: " "$work/log" || echo "$line"; done)
  [[ $found == "$expected" && -z $unnoted && $status == $((${#expected} != 0)) ]] && continue
  printf '%s: expected [%s], found [%s], not noted [%s], status %s\n' "$program" "$expected" "$found" "$unnoted" $status
  cat "$work/log"
  failed=1
done
echo "$count programs were checked"
((count > 0)) && exit $failed

#!/bin/sh
# Runs a conformance program, and holds each of its cases to a device's list of refusals, such as
# tests/vulkan/refusals.txt. The last line counts the cases. Usage: run_cases.sh [--any-device] LIST PROGRAM
# With --any-device a listed case may pass, since a list is for one driver.
strict=1
[ "$1" = --any-device ] && strict=0 && shift
list=$1
shift
{
  "$1" 2>&1 >/dev/null
  printf '\nexit status %s\n' $?
} | awk -v program="${1##*/}" -v strict=$strict '
  function problem(text) {
    print "PROBLEM: " program ": " text
    problems++
  }
  function end_case() {
    if (name == "") return
    seen[name] = 1
    if (!(name in reason)) {
      if (failed) { wrong++; problem(name " failed") } else passed++
    } else if (!failed) {
      passed++
      if (strict) problem(name " passed; take it out of refusals.txt")
    } else if (explained) {
      refused[kind[name]]++
    } else {
      wrong++
      problem(name " failed without the message \"" reason[name] "\"")
    }
    name = ""
  }
  FILENAME != "-" {
    if ($2 != program) next
    kind[$3] = $1
    listed = $3
    sub(/^[^ ]+ +[^ ]+ +[^ ]+ +/, "")
    reason[listed] = $0
    next
  }
  { print }
  /^case / { end_case(); name = $2; failed = explained = 0 }
  /^FAILED / { failed = 1 }
  /^anywarp: / && (name in reason) && index($0, reason[name]) { explained = 1 }
  /^[0-9]+ of [0-9]+ cases passed$/ { end_case(); finished = 1; all_passed = $1 == $3 }
  /^exit status / { status = $3 }
  END {
    failed = 1
    explained = 0
    end_case()
    if (!finished || status != (all_passed ? 0 : 1)) problem("it ended with status " status)
    else for (name in reason) if (!(name in seen)) problem(name " is in refusals.txt, but is not a case")
    printf "cases of %s: %d passed, %d cannot, %d not-yet, %d failed\n", program, passed, refused["cannot"],
      refused["not-yet"], wrong
    exit problems != 0
  }' "$list" -

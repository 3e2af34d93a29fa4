#!/bin/sh
# A damaged, full or read-only kernel cache costs only a recompile. Usage: cache_test.sh SUM_PROGRAM
set -eu
program=$1
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
export ANYWARP_CACHE_DIR="$work/caché with spaces"

# expect OUTCOME SITUATION [VARIABLE=VALUE...]
expect() {
  wanted=$1 situation=$2
  shift 2
  got=$(env "$@" "$program" 2>&1) || got="a failure: $got"
  [ "$got" = "$wanted" ] || { echo "$situation: expected $wanted, got $got"; exit 1; }
}

expect compiled "an empty cache"
expect cached "a warm cache"
expect compiled "nocache" ANYWARP_DEBUG=nocache
expect compiled "another mode" ANYWARP_DEBUG=threads

for entry in "$ANYWARP_CACHE_DIR"/*; do printf 'damage' | dd of="$entry" bs=1 seek=1500 conv=notrunc status=none; done
expect compiled "overwritten bytes"
expect cached "a repaired cache"
truncate -s 1000 "$ANYWARP_CACHE_DIR"/*
expect compiled "truncated entries"
for entry in "$ANYWARP_CACHE_DIR"/*; do rm "$entry" && mkdir "$entry"; done
expect compiled "folders in place of entries"

rm -r "$ANYWARP_CACHE_DIR"
expect compiled "a full cache" ANYWARP_CACHE_MB=0
touch "$work/file"
# Permissions do not stop root, but this does.
expect compiled "a folder that cannot be made" ANYWARP_CACHE_DIR="$work/file/cache"
mkdir -m 500 "$work/read-only"
expect compiled "a read-only folder" ANYWARP_CACHE_DIR="$work/read-only"
expect compiled "no home" -u ANYWARP_CACHE_DIR -u XDG_CACHE_HOME -u HOME

"$program" > /dev/null &
other=$!
"$program" > /dev/null
wait $other
expect cached "a cache filled by two processes at once"

expect compiled "XDG_CACHE_HOME" -u ANYWARP_CACHE_DIR XDG_CACHE_HOME="$work/xdg"
expect cached "the folder under XDG_CACHE_HOME" ANYWARP_CACHE_DIR="$work/xdg/anywarp"

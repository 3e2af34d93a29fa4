#!/usr/bin/env bash
# usage: nccl_test.sh FOLDER_OF_PROGRAMS PART [RANKS]
set -u
. "$(dirname "$0")/../runtime/expect.sh"
collectives=$1/nccl_collectives failures=$1/nccl_failures
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export WORLD_SIZE=${3:-3} ANYWARP_NCCL_TIMEOUT=120

# Starts a process for each rank, as torchrun would, and prints their statuses.
in_processes() {
  local rank statuses=() children=() ids
  ids=$(mktemp -d -p "$work")/id
  for ((rank = 0; rank < WORLD_SIZE; ++rank)); do
    RANK=$rank LOCAL_RANK=$rank LOCAL_WORLD_SIZE=$WORLD_SIZE ID_FILE=$ids "$@" &
    children+=($!)
  done
  for rank in "${children[@]}"; do
    wait "$rank"
    statuses+=($?)
  done
  echo "statuses: ${statuses[*]}"
}
passed='^statuses:( 0)+$'

threads() {
  expect 0 'cases passed' "$collectives"
  [[ ${ANYWARP_DEVICE:-cpu} != cpu ]] || ANYWARP_CPU_DEVICES=$WORLD_SIZE expect 0 'cases passed' "$collectives"
}

processes() { expect 0 "$passed" in_processes "$collectives"; }

# Two hosts, which take turns with the ranks.
namespaces() {
  unshare -rn ip link add name first type veth peer name second 2>/dev/null ||
    { echo "skipped: network namespaces cannot be made here" && exit 77; }
  unshare -rn "$0" "${collectives%/*}" on_first_host "$WORLD_SIZE" || failed=1
}

on_first_host() {
  unshare -n sleep 600 >/dev/null 2>&1 &
  second_host=$!
  until [[ $(readlink /proc/$second_host/ns/net) != "$(readlink /proc/$$/ns/net)" ]]; do sleep 0.01; done
  ip link add name cable0 type veth peer name cable1 netns $second_host
  RANK=0 on_host sh -c 'ip address add 192.0.2.1/24 dev cable0 && ip link set cable0 up && ip link set lo up'
  RANK=1 on_host sh -c 'ip address add 192.0.2.2/24 dev cable1 && ip link set cable1 up && ip link set lo up'

  expect 0 "$passed" in_processes on_host "$collectives"
  NCCL_SOCKET_IFNAME=cable expect 0 "$passed" in_processes on_host "$collectives" movements
  ANYWARP_NCCL_TIMEOUT=1 NCCL_SOCKET_IFNAME=lo expect 0 'set NCCL_SOCKET_IFNAME there' in_processes on_host "$collectives" movements
  kill $second_host
}

on_host() {
  local host=$((RANK % 2 == 0 ? $$ : second_host))
  LOCAL_RANK=$((RANK / 2)) LOCAL_WORLD_SIZE=$(((WORLD_SIZE + 1 - RANK % 2) / 2)) nsenter -n -t $host "$@"
}

failures() {
  expect 0 '^statuses: 0 137 0$' in_processes "$failures" a_killed_rank
  local name
  for name in an_abort bad_calls only_the_loopback; do expect 0 "$passed" in_processes "$failures" $name; done
  expect 0 '2 of 2 cases passed' "$failures" an_abort bad_calls
  expect 0 'calls ncclAllReduce with count (99|100),.* but rank . calls ncclAllReduce with count' "$failures" ranks_that_disagree
  expect 0 "$passed" in_processes "$failures" ranks_that_disagree
  ANYWARP_NCCL_TIMEOUT=2 expect 0 "$passed" in_processes "$failures" a_silent_rank
  ANYWARP_NCCL_TIMEOUT=1 expect 0 'rank 1 was silent for 1000 ms' "$failures" a_silent_rank
  ANYWARP_NCCL_TIMEOUT=0.2 expect 0 'rank 1 did not come within 200 ms' "$failures" a_rank_that_never_comes
  ANYWARP_NCCL_TIMEOUT=soon expect 1 "ANYWARP_NCCL_TIMEOUT is 'soon'" "$failures" bad_calls
  NCCL_SOCKET_IFNAME=absent expect 1 "no network interface that is up fits 'absent'" "$failures" bad_calls
}

"$2"
exit $failed

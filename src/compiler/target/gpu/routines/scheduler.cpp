// Thread mode's scheduler. In each round every invocation publishes what its thread waits for, passes a
// barrier, and finds out whether the wait is over.

#include "scheduler.h"

#include "routine.h"

using namespace anywarp::gpu::scheduler;

ROUTINE [[clang::convergent]] u32 count_votes(bool aligned, bool vote) asm("aw.barrier_count");
ROUTINE [[clang::convergent]] void barrier(bool aligned) asm("aw.barrier");
ROUTINE [[clang::convergent]] u32 ballot(u32 members, bool vote) asm("aw.ballot");

namespace {

constexpr u32 kWarpThreads = 32;
constexpr u32 kBarriers = 16;
constexpr u32 kNonzero = 1U << 31;
// A warp waits this many rounds for lanes that poll, before activemask goes on without them.
constexpr u32 kPatience = 64;

// The words of the named barriers, and then three rows with a word for each invocation.
enum Word : u32 {
  Counts = 0,  // for each barrier, like the next three
  Votes = Counts + kBarriers,
  Arrived = Votes + kBarriers,  // sets of warps
  Waiting = Arrived + kBarriers,
  Requests = Waiting + kBarriers,  // for each warp
  Releases = Requests + 32,
  Arrivals = Releases + 32,  // for each barrier
  LiveWarps = Arrivals + kBarriers,
  States = kNamedBarrierWords,
};

struct Block {
  u32 base;
  u32 invocations;
  u32 lanes;

  HELPER auto& word(u32 index) const { return *shared(base, index); }
  HELPER auto& state(u32 invocation) const { return word(States + invocation); }
  HELPER auto& key(u32 invocation) const { return word(States + invocations + invocation); }
  HELPER auto& value(u32 invocation) const { return word(States + 2 * invocations + invocation); }
};

// Sets of lanes.
struct Warp {
  u32 alive = 0;
  u32 alike = 0;  // those with the caller's state and key
  u32 nonzero = 0;
  u32 lowest_key = ~0U;  // among those with its state
};

HELPER Warp look_round(Block block, u32 first, State state, u32 key) {
  Warp warp;
  for (u32 lane = 0; lane < block.lanes; ++lane) {
    const u32 word = block.state(first + lane);
    const u32 other_key = block.key(first + lane);
    const auto other = static_cast<State>(word & ~kNonzero);
    warp.alive |= u32{other != State::Exited} << lane;
    warp.alike |= static_cast<u32>((other == state) & (other_key == key)) << lane;
    warp.nonzero |= word / kNonzero << lane;
    warp.lowest_key = at_most(warp.lowest_key, select(other == state, other_key, ~0U));
  }
  return warp;
}

// A request is the wait's operand, the barrier and the warp's votes.
HELPER u32 request_for(u32 operand, u32 barrier, u32 votes) {
  return kNonzero | operand << 10 | barrier << 6 | votes;
}

// One invocation takes the warps' arrivals in turn, and then looks at each barrier, since warps may have
// exited.
HELPER void serve_named_barriers(Block block, u32 threads) {
  const u32 warps = (threads + kWarpThreads - 1) / kWarpThreads;
  const u32 live = block.word(LiveWarps);
  block.word(LiveWarps) = 0;
  for (u32 warp = 0; warp < warps; ++warp) block.word(Releases + warp) = 0;
  for (u32 turn = 0; turn < warps + kBarriers; ++turn) {
    u32 barrier = turn - warps;
    if (turn < warps) {
      const u32 request = block.word(Requests + turn);
      if (request == 0) continue;
      block.word(Requests + turn) = 0;
      barrier = request >> 6 & (kBarriers - 1);
      block.word(Counts + barrier) = (request & ~kNonzero) >> 11;
      block.word(Votes + barrier) += request & 63;
      block.word(Arrived + barrier) |= 1U << turn;
      block.word(Waiting + barrier) |= (request >> 10 & 1) << turn;
      block.word(Arrivals + barrier) += kWarpThreads;
    }
    const u32 count = block.word(Counts + barrier);
    const u32 arrivals = block.word(Arrivals + barrier);
    const bool is_for_block = count == 0 || count == warps * kWarpThreads;
    if (arrivals == 0 || (is_for_block ? (live & ~block.word(Arrived + barrier)) != 0 : arrivals < count))
      continue;
    for (u32 left = block.word(Waiting + barrier); left != 0; left &= left - 1) {
      block.word(Releases + __builtin_ctz(left)) = kNonzero | block.word(Votes + barrier);
    }
    block.word(Votes + barrier) = block.word(Arrived + barrier) = block.word(Waiting + barrier) =
        block.word(Arrivals + barrier) = 0;
  }
}

}  // namespace

ROUTINE void aw_routine_start_named_barriers(u32 base, u32 invocations, u32 invocation) {
  for (u32 word = invocation; word < kNamedBarrierWords; word += invocations) *shared(base, word) = 0;
}

ROUTINE void aw_routine_publish(u32 base, u32 invocations, u32 invocation, State state, u32 key, u32 value) {
  const Block block = {base, invocations, 0};
  block.state(invocation) = static_cast<u32>(state) | (value != 0 ? kNonzero : 0);
  block.key(invocation) = key;
  block.value(invocation) = value;
}

// Returns the thread's new state in the high word, and what its wait gives in the low one.
ROUTINE u64 aw_routine_resolve(u32 base, u32 invocations, u32 invocation, State state, u32 key, u32 value,
                               u32 operand, u32 lanes, u32 threads, u32 features, u32 round, u32 alive) {
  const Block block = {base, invocations, lanes};
  const u32 first = invocation & -lanes;
  const bool is_patient = state != State::Yielding || round % kPatience != 0;
  const bool needs_warp = state == State::AtExchange || state == State::AtSite || state == State::AtNamed;
  const Warp warp = needs_warp ? look_round(block, first, state, key) : Warp();
  u32 result = warp.alike;
  if (state == State::Yielding) state = State::Running;
  if (state == State::AtExchange && (key & warp.alive & ~warp.alike) == 0) {
    result = operand == kBallot ? warp.alike & warp.nonzero : block.value(first + (operand & (lanes - 1)));
    state = State::Running;
  }

  if ((features & feature(State::AtNamed)) != 0) {
    const u32 index = invocation / lanes;
    if (state != State::Exited) __atomic_fetch_or(&block.word(LiveWarps), 1U << index, __ATOMIC_RELAXED);
    if (state == State::AtNamed && warp.alike == warp.alive) {
      block.word(Requests + index) = request_for(operand, key, __builtin_popcount(warp.alike & warp.nonzero));
      state = (operand & 1) != 0 ? State::BehindNamed : State::Running;
    }
    barrier(true);
    if (invocation == 0) serve_named_barriers(block, threads);
    barrier(true);
    if (state == State::BehindNamed && block.word(Releases + index) != 0) {
      result = block.word(Releases + index) & ~kNonzero;
      state = State::Running;
    }
  }
  if ((features & feature(State::AtSite)) != 0) {
    const bool is_stalled = ballot(~0U, state == State::Running && is_patient) == 0;
    if (state == State::AtSite && is_stalled && key == warp.lowest_key) state = State::Running;
  }

  if (count_votes(true, state == State::Running) == 0) {
    const bool is_complete = count_votes(true, state == State::AtBarrier) == alive;
    result = count_votes(true, state == State::AtBarrier && value != 0);
    if (state != State::Exited) state = is_complete ? State::Running : State::Deadlocked;
  }
  return u64{static_cast<u32>(state)} << 32 | result;
}

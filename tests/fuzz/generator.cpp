#include <algorithm>
#include <array>
#include <numeric>

#include "writer.h"

namespace anywarp::fuzz {
namespace {

struct StatementKind {
  Statement* write;
  unsigned weight;
};

constexpr StatementKind kStatementKinds[] = {
    {write_if, 8},
    {write_loop, 6},
    {write_switch, 1},
    {write_tangle, 2},
    {write_jump, 8},
    {write_exit, 2},
    {write_masked_if, 2},
    {write_masked_loop, 1},
    {write_assignment, 8},
    {write_predicate_assignment, 1},
    {write_division, 1},
    {write_input_load, 5},
    {write_guarded_load, 2},
    {write_sliding_index, 5},
    {write_own_access, 5},
    {write_record_access, 2},
    {write_strided_loop, 1},
    {write_local_access, 2},
    {write_generic_access, 1},
    {write_atomic, 2},
    {write_barrier, 3},
    {write_block_publication, 6},
    {write_warp_publication, 2},
    {write_shared_load, 2},
    {write_farewell, 1},
    {write_farewell_load, 1},
    {write_shuffle, 4},
    {write_vote, 3},
};

constexpr int kLaunches = 6;

constexpr std::pair<char, const char*> kRegisterKinds[] = {
    {'r', "b32"}, {'d', "b64"}, {'p', "pred"}, {'f', "f32"}, {'g', "f64"}};

constexpr const char* kHeading = R"(.version 8.0
.target sm_80
.address_size 64

.visible .entry fuzz(.param .u64 out, .param .u64 results, .param .u64 in, .param .u32 a, .param .u32 b,
                     .param .u32 c, .param .u32 zero) {
  .shared .align 4 .b32 block_slots[1024];
  .shared .align 4 .b32 warp_slots[1024];
  .shared .align 4 .b32 own_slots[1024];
  .shared .align 4 .b32 farewell_slots[1024];
  .reg .b64 %out, %in, %results;
  .reg .b32 %a, %b, %c, %hidden, %x, %y, %z, %thread, %threads, %block, %id, %all, %lane, %warp, %s<4>;
  .reg .pred %flag<2>, %absent;)";

// %thread counts in the block and %id in the grid, out of %threads and %all.
constexpr const char* kPrologue = R"(  ld.param.u64 %out, [out];
  cvta.to.global.u64 %out, %out;
  ld.param.u64 %results, [results];
  cvta.to.global.u64 %results, %results;
  ld.param.u64 %in, [in];
  cvta.to.global.u64 %in, %in;
  ld.param.u32 %a, [a];
  ld.param.u32 %b, [b];
  ld.param.u32 %c, [c];
  mov.u32 %x, %tid.x;
  mov.u32 %y, %tid.y;
  mov.u32 %z, %tid.z;
  mov.u32 %s0, %ntid.x;
  mov.u32 %s1, %ntid.y;
  mov.u32 %s2, %ntid.z;
  mad.lo.u32 %thread, %z, %s1, %y;
  mad.lo.u32 %thread, %thread, %s0, %x;
  mul.lo.u32 %threads, %s0, %s1;
  mul.lo.u32 %threads, %threads, %s2;
  mov.u32 %s0, %nctaid.x;
  mov.u32 %s1, %nctaid.y;
  mov.u32 %s2, %ctaid.x;
  mov.u32 %s3, %ctaid.y;
  mad.lo.u32 %block, %s3, %s0, %s2;
  mad.lo.u32 %id, %block, %threads, %thread;
  mul.lo.u32 %all, %s0, %s1;
  mul.lo.u32 %all, %all, %threads;
  mov.u32 %lane, %laneid;
  shr.u32 %warp, %thread, 5;
  ld.param.u32 %hidden, [zero];
  mad.lo.u32 %hidden, %hidden, %thread, %block;
  setp.lt.u32 %flag0, %lane, 11;
  setp.lt.u32 %flag1, %a, 20;)";

std::array<unsigned, 3> block_shape(Writer& w) {
  using Shape = std::array<unsigned, 3>;
  if (w.is_narrow) return w.pick<Shape>({{16, 4, 1}, {8, 3, 2}, {2, 2, 1}, {16, 1, 1}, {4, 1, 1}, {1, 1, 1}});
  switch (w.below(4)) {
    case 0: return {w.pick({32u, 64u, 96u, 128u, 256u, 1024u}), 1, 1};
    case 1: return {1 + w.below(200), 1, 1};
    case 2: return w.pick<Shape>({{16, 16, 1}, {8, 8, 2}, {32, 4, 1}, {4, 16, 1}, {64, 2, 1}, {1, 64, 1}});
    default: return {1 + w.below(20), 1 + w.below(7), 1 + w.below(3)};
  }
}

// Each block shape costs a compilation, so most kernels have one. After enough of them, the runtime asks for
// code that takes any shape.
std::string launch_comments(Writer& w) {
  const bool has_many_shapes = w.kernel.lines.size() < 300 && w.one_in(8);
  std::array<unsigned, 3> shape = block_shape(w);
  std::string text;
  for (int launch = 0; launch < (has_many_shapes ? 3 : 1) * kLaunches; ++launch) {
    if (has_many_shapes) shape = block_shape(w);
    const auto [x, y, z] = shape;
    const unsigned blocks = std::min(2 + w.below(5), kMaxThreads / (x * y * z));
    const unsigned rows = blocks % 2 == 0 && w.one_in(2) ? 2 : 1;
    text += fmt::format("{}{} {} 1  {} {} {}  {} {} {}\n", kLaunchComment, blocks / rows, rows, x, y, z,
                        w.below(40), w.pick({0u, 0x80000000u}) - w.below(100), w.below(1ull << 32));
  }
  return text;
}

void initialise_variables(Writer& w) {
  for (unsigned i = 0; i < kVariables; ++i) {
    w.emit("mad.lo.u32 %b{}, {}, {}, {}", i, w.pick({"%block", "%a", "0"}), w.below(9),
           w.pick({"%a", "%c", "3"}));
    w.emit("mad.lo.u32 %w{}, %warp, {}, %b{}", i, 1 + w.below(9), i);
    w.emit("mad.lo.u32 %v{}, {}, {}, %b{}", i, w.pick({"%id", "%x", "%thread"}), w.pick({1, 1, 2, 7}), i);
    if (i % 2 == 0)
      w.emit("ld.global.u32 %v{}, [{}+{}]", i, w.define('d', "mad.wide.u32", "%id", 4, "%in"), 400 * i);
  }
}

// The lines that fill `array`, or none if the body does not use it: most kernels then have no barrier.
// A thread also fills the slots of lanes that have exited.
std::string initialisation(const std::string& body, unsigned lanes, const char* array,
                           const char* synchronise) {
  if (body.find(array) == std::string::npos) return "";
  std::string text = fmt::format("\n  mov.u32 %s0, {};\n  mad.lo.u32 %s0, %thread, 4, %s0;", array);
  for (unsigned lane = 0; lane < 32; lane += lanes)
    text += fmt::format("\n  st.shared.u32 [%s0+{}], %id;", 4 * lane);
  return text + synchronise;
}

std::string initialise_memory(const std::string& body, unsigned lanes) {
  std::string text =
      lanes < 32 ? fmt::format("\n  setp.ge.u32 %absent, %lane, {};\n  @%absent exit;", lanes) : "";
  text += initialisation(body, lanes, "own_slots", "") + initialisation(body, lanes, "farewell_slots", "") +
          initialisation(body, lanes, "warp_slots", "\n  bar.warp.sync 0xffffffff;") +
          initialisation(body, lanes, "block_slots", "\n  bar.sync 0;");
  for (unsigned i = 0; i < kLocalWords && body.find("private_words") != std::string::npos; ++i) {
    text += fmt::format("\n  st.local.u32 [private_words+{}], {};", 4 * i, i % 2 == 0 ? "%id" : "%c");
  }
  return text;
}

std::string declarations(const Writer& w) {
  std::string text = fmt::format("\n  .local .align 4 .b32 private_words[{}];\n", kLocalWords);
  for (const char* prefix : kVariablePrefixes)
    text += fmt::format("  .reg .b32 {}<{}>;\n", prefix, kVariables);
  for (const auto& [kind, type] : kRegisterKinds)
    text += fmt::format("  .reg .{} %{}<{}>;\n", type, kind, w.names);
  return text;
}

void write_statement(Writer& w, const Scope& scope) {
  const size_t lines_before = w.kernel.lines.size();
  const unsigned total = std::reduce(w.weights.begin(), w.weights.end());
  for (int attempt = 0; attempt < 4 && w.kernel.lines.size() == lines_before; ++attempt) {
    unsigned ticket = w.below(total);
    size_t kind = 0;
    while (ticket >= w.weights[kind]) ticket -= w.weights[kind++];
    kStatementKinds[kind].write(w, scope);
  }
}

}  // namespace

void write_statements(Writer& w, const Scope& scope) {
  for (unsigned count = 1 + w.below(4); count > 0; --count) {
    const bool more = w.statements_left-- > 0;
    w.statement([&] { more ? write_statement(w, scope) : write_assignment(w, scope); });
    if (!more) break;
  }
}

Kernel generate_kernel(uint64_t seed, unsigned warp_lanes) {
  Writer w(seed);
  for (const StatementKind& kind : kStatementKinds) w.weights.push_back(kind.weight * w.pick({0, 1, 1, 3}));
  w.is_narrow = seed >= kFirstNarrowSeed;
  for (size_t kind = 0; w.is_narrow && kind < w.weights.size(); ++kind) {
    const auto write = kStatementKinds[kind].write;
    if (write == write_masked_if || write == write_masked_loop || write == write_warp_publication ||
        write == write_shuffle || write == write_vote)
      w.weights[kind] = 0;
  }
  ++w.weights.front();
  // A compiler may treat large kernels differently.
  w.statements_left = w.one_in(50) ? 250 : 4 + w.below(30);

  // The first line depends on the rest, so it is written last.
  w.kernel.lines.emplace_back();
  initialise_variables(w);
  while (w.statements_left > 0) write_statements(w, {});
  w.place("DONE");
  if (w.has_farewell_load) write_final_farewell(w);
  write_results(w);
  w.emit("ret");
  w.kernel.lines.emplace_back("}");
  w.kernel.lines.front() =
      fmt::format("// seed {}\n{}{}{}{}{}", seed, launch_comments(w), kHeading, declarations(w), kPrologue,
                  initialise_memory(w.kernel.text(), warp_lanes));
  return std::move(w.kernel);
}

std::string Kernel::text() const {
  std::string result;
  for (const std::string& line : lines) {
    if (!line.empty()) result += line + "\n";
  }
  return result;
}

}  // namespace anywarp::fuzz

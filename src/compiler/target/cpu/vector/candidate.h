#pragma once

#include "compiler/analysis/polling_loops.h"
#include "compiler/target/cpu/vector/emit_group.h"

namespace anywarp::cpu {

// A copy of the kernel, lowered for one layout of its groups and analysed. The original stays, for other
// layouts and for thread mode.
class Candidate {
 public:
  Candidate(const llvm::Module& original, const GroupLayout& layout, const SimdUnit& simd,
            const KernelMetadata& metadata);

  const GroupLayout& layout() const { return layout_; }
  const ControlFlow& flow() const { return *flow_; }
  const ShapeAnalysis& shapes() const { return *shapes_; }
  bool has_local_memory() const { return local_bytes_ != 0; }
  bool polls() const { return !polling_loops_.empty(); }
  // Why it cannot be built.
  std::optional<std::string> obstacle() const;

  std::unique_ptr<llvm::Module> build(const Machine& machine, KernelMetadata& metadata) &&;

 private:
  void canonicalise(const SimdUnit& simd);
  LoopTurns choose_turns() const;
  llvm::Function* vectorise(const Machine& machine);
  void describe(uint64_t frame_bytes, KernelMetadata& metadata) const;

  std::unique_ptr<llvm::Module> module_;
  GroupLayout layout_;
  WholeFunctions functions_;
  uint64_t local_bytes_ = 0;
  std::optional<ControlFlow> flow_;
  std::optional<ShapeAnalysis> shapes_;
  llvm::SmallVector<PollingLoop> polling_loops_;
};

}  // namespace anywarp::cpu

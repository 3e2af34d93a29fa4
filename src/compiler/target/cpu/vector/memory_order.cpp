#include "compiler/target/cpu/vector/memory_order.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/ir/editing.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/whole_functions.h"
#include "compiler/target/cpu/vector/widen_instruction.h"

namespace anywarp::cpu {

using llvm::Instruction;
using llvm::Value;
using Values = LaneBuilder::Values;

llvm::SmallVector<Instruction*, 4> dense_fields(const AccessRun& run, const LaneShape& root) {
  llvm::Type* type = accessed_type(*run.members.front());
  const auto size = static_cast<int64_t>(run.members.front()->getDataLayout().getTypeStoreSize(type));
  const int64_t count = std::ssize(run.members);
  if (count < 2 || root.is_varying() || root.stride() != count * size) return {};
  const int64_t lowest = *llvm::min_element(run.displacements);
  llvm::SmallVector<Instruction*, 4> fields(count);
  for (const auto [member, displacement] : llvm::zip(run.members, run.displacements)) {
    if (accessed_type(*member) != type) return {};
    fields[(displacement - lowest) / size] = member;
  }
  return fields;
}

Values chunks_from_fields(LaneBuilder& builder, llvm::ArrayRef<Value*> fields) {
  const llvm::SmallVector<int, 16> order = llvm::createInterleaveMask(builder.lanes(), fields.size());
  Value* whole = builder.concatenate(fields);
  Values chunks;
  for (size_t chunk = 0; chunk < fields.size(); ++chunk)
    chunks.push_back(builder.CreateShuffleVector(
        whole, llvm::ArrayRef(order).slice(chunk * builder.lanes(), builder.lanes())));
  return chunks;
}

Values fields_from_chunks(LaneBuilder& builder, llvm::ArrayRef<Value*> chunks) {
  Value* whole = builder.concatenate(chunks);
  Values fields;
  for (size_t field = 0; field < chunks.size(); ++field)
    fields.push_back(
        builder.CreateShuffleVector(whole, llvm::createStrideMask(field, chunks.size(), builder.lanes())));
  return fields;
}

void MemoryOrder::add_loads(llvm::ArrayRef<Instruction*> fields, Values chunks) {
  loads_[fields.front()] = {Tuple(fields), std::move(chunks)};
}

// Adds the operations that lead to the values, each after its inputs.
bool MemoryOrder::match(const Tuple& values, llvm::MapVector<Value*, Tuple>& steps, unsigned depth) const {
  constexpr unsigned kMaxDepth = 100;
  Value* first = values.front();
  if (shapes_.shape(first).is_uniform()) return llvm::all_equal(values);
  if (const auto loaded = loads_.find(first); loaded != loads_.end()) return loaded->second.first == values;
  if (const auto* known = steps.find(first); known != steps.end()) return known->second == values;
  const auto* model = llvm::dyn_cast<Instruction>(first);
  if (model == nullptr || depth > kMaxDepth || model->getType()->isStructTy() || is_warp_call(*model) ||
      (!can_widen(*model) && !is_whole_call(*model)) || llvm::isa<llvm::GetElementPtrInst>(model))
    return false;
  const auto is_alike = [&](const Value* value) {
    const auto* other = llvm::dyn_cast<Instruction>(value);
    return other != nullptr && other->isSameOperationAs(model) &&
           (!llvm::isa<llvm::CallInst>(model) || llvm::cast<llvm::CallInst>(model)->getCalledOperand() ==
                                                     llvm::cast<llvm::CallInst>(other)->getCalledOperand());
  };
  if (!llvm::all_of(values, is_alike)) return false;
  for (size_t input = 0; input < ir::inputs_of(*model).size(); ++input) {
    Tuple inputs;
    for (Value* value : values) inputs.push_back(llvm::cast<Instruction>(value)->getOperand(input));
    if (!match(inputs, steps, depth + 1)) return false;
  }
  steps[first] = values;
  return true;
}

Values MemoryOrder::compute_for(llvm::ArrayRef<Instruction*> stores, Widen widen) {
  Tuple stored;
  for (const Instruction* store : stores) stored.push_back(store->getOperand(0));
  llvm::MapVector<Value*, Tuple> steps;
  if (stored.empty() || shapes_.shape(stored.front()).is_uniform() || !match(stored, steps, 0)) return {};
  llvm::SmallPtrSet<const Value*, 32> inside(llvm::from_range, stores);
  for (const auto& [first, values] : steps) inside.insert_range(values);
  const auto stays_inside = [&](const Value* value) {
    return llvm::all_of(value->users(), [&](const Value* user) { return inside.contains(user); });
  };
  if (!llvm::all_of(inside, stays_inside)) return {};

  Values chunks;
  for (size_t chunk = 0; chunk < stores.size(); ++chunk) {
    llvm::DenseMap<const Value*, Value*> vectors;
    const auto vector_of = [&](const Value* value) {
      return loads_.contains(value) ? loads_.at(value).second[chunk] : vectors.lookup(value);
    };
    for (Value* step : llvm::make_first_range(steps)) {
      Values inputs;
      for (const Value* input : ir::inputs_of(*llvm::cast<Instruction>(step)))
        inputs.push_back(vector_of(input));
      vectors[step] = widen(*llvm::cast<Instruction>(step), inputs);
    }
    chunks.push_back(vector_of(stored.front()));
  }
  return chunks;
}

}  // namespace anywarp::cpu

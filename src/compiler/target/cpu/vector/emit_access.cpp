#include "compiler/target/cpu/vector/emit_access.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/atomics.h"
#include "compiler/target/cpu/vector/clustered_access.h"
#include "compiler/target/cpu/vector/memory_order.h"
#include "compiler/target/cpu/vector/patterned_load.h"
#include "compiler/target/cpu/vector/patterned_store.h"
#include "compiler/target/cpu/vector/structure_access.h"
#include "compiler/target/cpu/vector/widen_instruction.h"

namespace anywarp::cpu {
namespace {

using llvm::AtomicRMWInst;
using llvm::Instruction;
using llvm::Value;
using Values = LaneBuilder::Values;

llvm::AtomicOrdering ordering_of(const Instruction& access) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
  return load != nullptr ? load->getOrdering() : llvm::cast<llvm::StoreInst>(access).getOrdering();
}

// Vector accesses cannot be marked volatile or atomic, so fences keep them in place. Their aligned elements
// are indivisible on the processors that we support.
void fence_for(LaneBuilder& builder, const Instruction& access) {
  if (!access.isVolatile() && !access.isAtomic()) return;
  const llvm::AtomicOrdering ordering = ordering_of(access);
  const bool is_total = ordering == llvm::AtomicOrdering::SequentiallyConsistent;
  builder.CreateFence(
      is_total ? ordering : llvm::AtomicOrdering::AcquireRelease,
      llvm::isStrongerThanMonotonic(ordering) ? llvm::SyncScope::System : llvm::SyncScope::SingleThread);
}

// The reduction that merges the lanes' operands into one with the same effect on memory.
llvm::Intrinsic::ID merging_reduction(const Instruction& atomic) {
  const auto* update = llvm::dyn_cast<AtomicRMWInst>(&atomic);
  switch (update != nullptr ? update->getOperation() : AtomicRMWInst::BAD_BINOP) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return llvm::Intrinsic::vector_reduce_add;
    case AtomicRMWInst::And: return llvm::Intrinsic::vector_reduce_and;
    case AtomicRMWInst::Or: return llvm::Intrinsic::vector_reduce_or;
    case AtomicRMWInst::Xor: return llvm::Intrinsic::vector_reduce_xor;
    case AtomicRMWInst::Max: return llvm::Intrinsic::vector_reduce_smax;
    case AtomicRMWInst::Min: return llvm::Intrinsic::vector_reduce_smin;
    case AtomicRMWInst::UMax: return llvm::Intrinsic::vector_reduce_umax;
    case AtomicRMWInst::UMin: return llvm::Intrinsic::vector_reduce_umin;
    default: return llvm::Intrinsic::not_intrinsic;
  }
}

}  // namespace

Value* AccessEmitter::first_pointer(const Instruction& access, Value* root, int64_t displacement) {
  return host_pointer(builder_, bases_.of(space_of(access)), values_.first(root), displacement);
}

void AccessEmitter::emit_run(const AccessRun& run, bool may_outline) {
  if (values_.shape(address_of(*run.members.front())).is_uniform()) {
    emit_uniform(run);
    return;
  }
  // LLVM may split a wide element of a vector.
  if (Instruction& access = *run.members.front();
      access.isAtomic() && llvm::getLoadStoreType(&access)->getPrimitiveSizeInBits() > 32) {
    const LaneAddresses addresses(builder_, values_, bases_, access);
    if (run.loads()) {
      values_.define_vector(&access, gather(access, addresses, /*needs_loop=*/true));
    } else {
      scatter(access, addresses, /*is_hot=*/false);
    }
    return;
  }
  fence_for(builder_, *run.members.front());
  emit_for_lanes(run, may_outline);
  fence_for(builder_, *run.members.front());
}

Value* AccessEmitter::chunk_pointer(const AccessRun& run, size_t chunk) {
  const Instruction& first = *run.members.front();
  const uint64_t chunk_bytes =
      builder_.lanes() * first.getDataLayout().getTypeStoreSize(accessed_type(first));
  return first_pointer(first, run.root, *llvm::min_element(run.displacements) + chunk * chunk_bytes);
}

Values AccessEmitter::load_chunks(const AccessRun& run, llvm::ArrayRef<Instruction*> fields) {
  const Instruction& first = *run.members.front();
  const auto position_of = [&](const Instruction* field) {
    return llvm::find(run.members, field) - run.members.begin();
  };
  // Both give the members' vectors and then the chunks. Whichever form has no use is removed later.
  const auto in_order = [&] {
    const std::optional<AccessPattern> pattern =
        AccessPattern::of(run, values_.shape(run.root), builder_.lanes());
    Values vectors =
        PatternedLoad(builder_, *pattern).emit(first_pointer(first, run.root, run.displacements.front()));
    for (size_t chunk = 0; chunk < fields.size(); ++chunk)
      vectors.push_back(builder_.CreateAlignedLoad(builder_.widen(first.getType()), chunk_pointer(run, chunk),
                                                   llvm::Align(1)));
    return vectors;
  };
  const auto by_lanes = [&] {
    Values vectors = access_each_lane(
        run, bases_.displaced(builder_, space_of(first), run.displacements.front()), /*is_rare=*/true);
    Values by_field;
    for (const Instruction* field : fields) by_field.push_back(vectors[position_of(field)]);
    vectors.append(chunks_from_fields(builder_, by_field));
    return vectors;
  };
  const Values vectors = builder_.either(values_.holds(run.root), in_order, by_lanes);
  for (const auto [member, vector] : llvm::zip_first(run.members, vectors))
    values_.define_vector(member, vector);
  return Values(llvm::ArrayRef(vectors).take_back(fields.size()));
}

void AccessEmitter::store_chunks(const AccessRun& run, llvm::ArrayRef<Instruction*> fields,
                                 llvm::ArrayRef<Value*> chunks) {
  const auto in_order = [&] {
    for (const auto [index, chunk] : llvm::enumerate(chunks))
      builder_.CreateAlignedStore(chunk, chunk_pointer(run, index), llvm::Align(1));
    return Values();
  };
  const auto by_lanes = [&] {
    for (const auto [field, vector] : llvm::zip(fields, fields_from_chunks(builder_, chunks))) {
      Value* spilled = builder_.spill(vector, 1);
      LaneAddresses(builder_, values_, bases_, *field).for_each([&](Value* lane, Value* pointer) -> Value* {
        copy_instruction(builder_, *field,
                         {builder_.read_lane(spilled, accessed_type(*field), lane), pointer});
        return nullptr;
      });
    }
    return Values();
  };
  builder_.either(values_.holds(run.root), in_order, by_lanes);
}

void AccessEmitter::emit_uniform(const AccessRun& run) {
  Instruction& access = *run.members.front();
  Value* pointer = first_pointer(access, run.root, run.displacements.front());
  if (run.loads()) {
    values_.define_first(&access, copy_instruction(builder_, access, pointer));
    return;
  }
  Value* value = access.getOperand(0);
  if (values_.shape(value).is_uniform()) {
    copy_instruction(builder_, access, {values_.first(value), pointer});
    return;
  }
  // The last lane wins, as it would if they took turns.
  Value* idle_above =
      builder_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, builder_.mask(), builder_.getTrue());
  Value* lane = builder_.CreateSub(builder_.getInt32(builder_.lanes() - 1),
                                   builder_.CreateZExt(idle_above, builder_.getInt32Ty()));
  copy_instruction(builder_, access, {builder_.CreateExtractElement(values_.vector(value), lane), pointer});
}

void AccessEmitter::emit_for_lanes(const AccessRun& run, bool may_outline) {
  // These differ between runs that are otherwise alike, so an outlined run gets them as arguments.
  const Instruction& first = *run.members.front();
  const int64_t displacement = run.displacements.front();
  Value* origin =
      values_.shape(run.root).is_varying() ? nullptr : first_pointer(first, run.root, displacement);
  Value* start = bases_.displaced(builder_, space_of(first), displacement);
  const bool outlines = may_outline && !first.isVolatile() && !first.isAtomic();
  if (outlines && llvm::isa<llvm::Constant>(start)) start = builder_.Insert(new llvm::FreezeInst(start));
  const auto access = [&] { return access_lanes(run, origin, start); };
  const Values loaded = outlines ? outliner_.emit(!run.loads(), access) : access();
  for (const auto [member, vector] : llvm::zip(run.members, loaded)) values_.define_vector(member, vector);
}

// `origin` is the first member's pointer in lane 0, and `start` is what its pointer would be if the root were
// 0.
Values AccessEmitter::access_lanes(const AccessRun& run, Value* origin, Value* start) {
  const LaneShape shape = values_.shape(run.root);
  const std::optional<AccessPattern> pattern = AccessPattern::of(run, shape, builder_.lanes());
  std::optional<PatternedLoad> load;
  std::optional<PatternedStore> store;
  const bool has_pattern = pattern && (run.loads() ? load.emplace(builder_, *pattern).is_possible()
                                                   : store.emplace(builder_, *pattern).is_possible());
  const auto by_pattern = [&]() -> Values {
    Values vectors;
    if (load) {
      for (const auto [member, vector] : llvm::zip(run.members, load->emit(origin)))
        vectors.push_back(builder_.CreateBitCast(vector, builder_.widen(member->getType())));
      return vectors;
    }
    for (const Instruction* member : run.members) vectors.push_back(values_.vector(member->getOperand(0)));
    if (store) store->emit(origin, vectors);
    return {};
  };
  // Code that only a wrapping index reaches should be small rather than fast.
  const bool is_rare = has_pattern && shape.certainty == Certainty::Likely;
  const bool is_out_of_step = has_pattern && shape.follows_join && pattern->is_plain_vector(builder_.lanes());
  const auto by_lanes = [&] {
    return is_out_of_step ? access_out_of_step(run, start) : access_each_lane(run, start, is_rare);
  };
  return has_pattern ? builder_.either(values_.holds(run.root), by_pattern, by_lanes) : by_lanes();
}

Values AccessEmitter::access_out_of_step(const AccessRun& run, Value* start) {
  const Instruction& access = *run.members.front();
  llvm::Type* type = accessed_type(access);
  const LaneAddresses addresses(builder_, values_, run.root, start);
  if (type->isPointerTy() ||
      !may_have_clusters(builder_, addresses, access.getDataLayout().getTypeStoreSize(type)))
    return access_each_lane(run, start, /*is_rare=*/false);
  Value* stored = run.loads() ? nullptr : values_.vector(access.getOperand(0));
  Value* loaded = access_clusters(builder_, addresses, type, stored, [&]() -> Value* {
    if (run.loads()) return gather(access, addresses, /*needs_loop=*/false);
    scatter(access, addresses, /*is_hot=*/false);
    return nullptr;
  });
  return run.loads() ? Values{loaded} : Values();
}

Values AccessEmitter::access_each_lane(const AccessRun& run, Value* start, bool is_rare) {
  Values loaded(run.loads() ? run.members.size() : 0);
  for (const Fields& fields : find_neighbours(run, is_rare ? 1 : builder_.lanes())) {
    const Instruction& first = *run.members[fields.front()];
    const int64_t displacement = run.displacements[fields.front()] - run.displacements.front();
    LaneAddresses addresses(builder_, values_, run.root,
                            builder_.CreateAdd(start, builder_.getInt64(displacement)));
    llvm::IntegerType* field =
        builder_.getIntNTy(first.getDataLayout().getTypeStoreSizeInBits(accessed_type(first)));
    if (run.loads() && !is_rare && has_two_values(addresses)) {
      for (const unsigned member : fields) {
        const int64_t distance = run.displacements[member] - run.displacements.front();
        const LaneAddresses own(builder_, values_, run.root,
                                builder_.CreateAdd(start, builder_.getInt64(distance)));
        loaded[member] = load_one_of_two(builder_, own, run.members[member]->getType());
      }
    } else if (fields.size() == 1 && run.loads()) {
      loaded[fields.front()] = gather(first, addresses, is_rare);
    } else if (fields.size() == 1) {
      scatter(first, addresses, !is_rare);
    } else if (run.loads()) {
      for (const auto [member, vector] :
           llvm::zip(fields, load_structures(builder_, addresses, field, fields.size())))
        loaded[member] = builder_.CreateBitCast(vector, builder_.widen(run.members[member]->getType()));
    } else {
      Values vectors;
      for (const unsigned member : fields)
        vectors.push_back(builder_.CreateBitCast(values_.vector(run.members[member]->getOperand(0)),
                                                 builder_.widen(field)));
      store_structures(builder_, addresses, vectors);
    }
  }
  return loaded;
}

Value* AccessEmitter::gather(const Instruction& load, LaneAddresses addresses, bool needs_loop) {
  llvm::Type* type = load.getType();
  if (!needs_loop && builder_.simd().has_fast_gather(load.getDataLayout().getTypeStoreSize(type))) {
    return builder_.CreateMaskedGather(
        builder_.widen(type), addresses.pointers_for(addresses.indices()), llvm::getLoadStoreAlignment(&load),
        builder_.to_booleans(builder_.mask()), llvm::Constant::getNullValue(builder_.widen(type)));
  }
  if (needs_loop || builder_.is_masked()) {
    return addresses.for_each(
        [&](Value* /*lane*/, Value* pointer) { return copy_instruction(builder_, load, pointer); });
  }
  return builder_.map_all_lanes(addresses.indices(), [&](Value* index) {
    return builder_.CreateLoad(type, addresses.pointers_for(index));
  });
}

void AccessEmitter::scatter(const Instruction& store, LaneAddresses addresses, bool is_hot) {
  const LaneReader value(builder_, values_, store.getOperand(0), 1);
  addresses.for_each(
      [&](Value* lane, Value* pointer) -> Value* {
        copy_instruction(builder_, store, {value.at(lane), pointer});
        return nullptr;
      },
      is_hot);
}

void AccessEmitter::emit_read_modify_write(Instruction& atomic) {
  Value* old = nullptr;
  if (values_.shape(address_of(atomic)).is_uniform() && builder_.lanes() > 1) {
    old = update_one_address(atomic);
  } else {
    const OperandReaders operands(builder_, values_, llvm::drop_begin(atomic.operands()));
    old = LaneAddresses(builder_, values_, bases_, atomic).for_each([&](Value* lane, Value* pointer) {
      Value* seen = emit_atomic(builder_, atomic, pointer, operands.at(lane));
      return atomic.use_empty() ? nullptr : seen;
    });
  }
  if (atomic.use_empty()) return;
  values_.define_vector(&atomic, atomic_result(builder_, atomic, old, values_.vector(atomic.getOperand(1))));
}

// The lanes take their turns in a register, and the outcome reaches memory in one step.
Value* AccessEmitter::update_one_address(const Instruction& atomic) {
  Value* pointer = first_pointer(atomic, address_of(atomic), 0);
  llvm::Type* type = atomic.getOperand(1)->getType();
  const llvm::Intrinsic::ID reduction = merging_reduction(atomic);
  if (atomic.use_empty() && reduction != llvm::Intrinsic::not_intrinsic) {
    Value* neutral = builder_.splat(llvm::getReductionIdentity(reduction, type, {}));
    Value* operands = builder_.blend(builder_.mask(), values_.vector(atomic.getOperand(1)), neutral);
    emit_atomic(builder_, atomic, pointer, builder_.CreateUnaryIntrinsic(reduction, operands));
    return nullptr;
  }

  const OperandReaders operands(builder_, values_, llvm::drop_begin(atomic.operands()));
  llvm::AllocaInst* current = builder_.variable(type);
  Value* seen = nullptr;
  emit_update(builder_, atomic, pointer, [&](Value* in_memory) {
    builder_.CreateStore(in_memory, current);
    seen = builder_.for_each_lane([&](Value* lane) {
      Value* old = builder_.read(current);
      builder_.CreateStore(updated_value(builder_, atomic, old, operands.at(lane)), current);
      return atomic.use_empty() ? nullptr : old;
    });
    return builder_.read(current);
  });
  return seen;
}

}  // namespace anywarp::cpu

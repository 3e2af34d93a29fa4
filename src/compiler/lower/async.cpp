// cp.async. A copy may finish at any time before its wait, so it is made at once and the waits do nothing.

#include "compiler/lower/emitter.h"

namespace anywarp::lower {
namespace {

constexpr uint64_t kWordBytes = 4;

uint64_t copy_bytes(const Emitter& e) {
  const uint64_t bytes = e.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16)
    e.reject(ErrorKind::InvalidInput, "a copy has 4, 8 or 16 bytes");
  return bytes;
}

llvm::Align alignment_at(const Emitter& e, uint64_t offset) {
  return llvm::commonAlignment(llvm::Align(copy_bytes(e)), offset);
}

void store_words(Emitter& e, llvm::ArrayRef<Value*> words) {
  for (const auto& [i, word] : llvm::enumerate(words)) {
    const uint64_t offset = i * kWordBytes;
    e.note_part(
        e.CreateAlignedStore(word, pointer_in(e, ir::Shared, e.operand(0), offset), alignment_at(e, offset)),
        offset, copy_bytes(e), true);
  }
}

Value* byte_pointer(Emitter& e, ir::AddressSpace space, size_t operand, Value* index) {
  Value* start = e.to_integer(pointer_in(e, space, e.operand(operand)));
  return e.to_pointer(e.CreateAdd(start, e.CreateZExt(index, start->getType())), space);
}

}  // namespace

void lower_whole_copy(Emitter& e) {
  for (const auto& [operand, space] : {std::pair(0, ptx::Space::Shared), {1, ptx::Space::Global}}) {
    const ptx::Variable* variable = e.operand(operand).elements[0].variable;
    if (variable != nullptr && variable->space != space) {
      e.reject(ErrorKind::InvalidInput, fmt::format("'{}' is not in .{}", variable->name, name_of(space)));
    }
  }
  llvm::SmallVector<Value*, 4> words;
  for (uint64_t offset = 0; offset < copy_bytes(e); offset += kWordBytes) {
    llvm::LoadInst* word = e.CreateAlignedLoad(
        e.getInt32Ty(), pointer_in(e, ir::Global, e.operand(1), offset), alignment_at(e, offset));
    e.note_part(word, offset, copy_bytes(e));
    words.push_back(word);
  }
  store_words(e, words);
}

// Bytes past the source's size become zero, and are not read.
void lower_copy(Emitter& e) {
  if (!e.operand(3).is_present()) return lower_whole_copy(e);
  const bool is_all_or_none = e.operand(3).type == Type::Pred;
  Value* size = e.read(3);
  Value* is_short = is_all_or_none ? size : e.CreateICmpULT(size, e.getInt32(copy_bytes(e)));
  e.when(e.CreateNot(is_short), [&] { lower_whole_copy(e); });
  e.when(is_short, [&] {
    store_words(e, llvm::SmallVector<Value*, 4>(copy_bytes(e) / kWordBytes, e.getInt32(0)));
    if (is_all_or_none) return;
    e.when(e.CreateIsNotNull(size), [&] {
      e.repeat(size, {}, [&](Value* index) {
        Value* byte = e.CreateLoad(e.getInt8Ty(), byte_pointer(e, ir::Global, 1, index));
        // It replaces a part of the zeros.
        e.note_part(e.CreateStore(byte, byte_pointer(e, ir::Shared, 0, index)), 1, copy_bytes(e), true);
      });
    });
  });
}

}  // namespace anywarp::lower

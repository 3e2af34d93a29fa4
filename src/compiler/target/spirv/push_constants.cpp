#include "compiler/target/spirv/push_constants.h"

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "contract/gpu_abi.h"

namespace anywarp::spirv {
namespace {

using gpu::load_invariant;
using gpu_abi::LaunchHeader;
using llvm::Value;

constexpr uint32_t kRecordWord = offsetof(LaunchHeader, record) / 4;

class WordPusher {
 public:
  explicit WordPusher(Kernel& kernel)
      : metadata_(kernel.metadata.gpu), capacity_(kernel.device.push_constant_bytes / 4) {}

  void lower(llvm::Instruction& load) {
    llvm::IRBuilder<> builder(&load);
    const uint32_t bits = load.getDataLayout().getTypeSizeInBits(load.getType());
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(address_of(load));
    const uint32_t offset = constant != nullptr ? constant->getSExtValue() + gpu_abi::kParametersOffset : 0;
    const uint32_t count = llvm::divideCeil(bits, 32);
    if (constant == nullptr || !can_push(offset / 4, count)) {
      Value* displacement = builder.CreateAdd(builder.CreateSExt(address_of(load), builder.getInt64Ty()),
                                              builder.getInt64(gpu_abi::kParametersOffset));
      Value* address = builder.CreateAdd(read(builder, kRecordWord, 2), displacement);
      return ir::replace(load,
                         load_invariant(builder, load.getType(), pointer_to(builder, address, ir::Global)));
    }
    Value* value = read(builder, offset / 4, count);
    if (offset % 4 != 0) value = builder.CreateLShr(value, uint64_t{offset % 4} * 8);
    ir::replace(load, builder.CreateBitOrPointerCast(builder.CreateTrunc(value, builder.getIntNTy(bits)),
                                                     load.getType()));
  }

 private:
  // Room is always left for the record's address.
  bool can_push(uint32_t first, uint32_t count) const {
    const auto is_pushed = [&](uint32_t word) {
      return word == kRecordWord || llvm::is_contained(metadata_.pushed_words, word);
    };
    return (is_pushed(first) && is_pushed(first + count - 1)) || first == kRecordWord ||
           metadata_.pushed_words.size() + count + (metadata_.reads_record ? 0 : 2) <= capacity_;
  }

  Value* read(llvm::IRBuilderBase& builder, uint32_t word, uint32_t count) {
    metadata_.reads_record |= word == kRecordWord;
    std::vector<uint32_t>& words = metadata_.pushed_words;
    if (!llvm::is_contained(words, word)) words.push_back(word);
    Value* low =
        call(builder, Operation::PushedWord, builder.getInt32(llvm::find(words, word) - words.begin()));
    if (count == 1) return low;
    Value* high = builder.CreateShl(builder.CreateZExt(read(builder, word + 1, 1), builder.getInt64Ty()), 32);
    return builder.CreateOr(high, builder.CreateZExt(low, builder.getInt64Ty()));
  }

  gpu::Metadata& metadata_;
  uint32_t capacity_;
};

}  // namespace

void push_record_words(Kernel& kernel) {
  expose_addresses(kernel.function);
  WordPusher pusher(kernel);
  for (llvm::Instruction* instruction : ir::instructions_of(kernel.function)) {
    if (is_access(*instruction) && space_of(*instruction) == ir::Parameter) pusher.lower(*instruction);
  }
}

}  // namespace anywarp::spirv

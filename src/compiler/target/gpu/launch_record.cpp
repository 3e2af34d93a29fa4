#include "compiler/target/gpu/launch_record.h"

#include <llvm/IR/Module.h>

#include "compiler/ir/thread_ir.h"

namespace anywarp::gpu {
namespace {

using gpu_abi::LaunchHeader;
using llvm::Value;

constexpr LaunchHeader kHeader = {};

Value* read_record(llvm::IRBuilderBase& builder, size_t offset, unsigned bits) {
  Value* address = builder.getInt32(static_cast<uint32_t>(offset - gpu_abi::kParametersOffset));
  return load_invariant(builder, builder.getIntNTy(bits), pointer_to(builder, address, ir::Parameter));
}

template <typename Field>
Value* read_field(llvm::IRBuilderBase& builder, const Field& field) {
  return read_record(builder, reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&kHeader),
                     8 * sizeof field);
}

size_t variables_offset(const llvm::Module& module) {
  llvm::Metadata* flag = module.getModuleFlag(ir::kParameterBytesFlag);
  return gpu_abi::variables_offset(llvm::mdconst::extract<llvm::ConstantInt>(flag)->getZExtValue());
}

}  // namespace

Value* read_header(llvm::IRBuilderBase& builder, uint32_t (LaunchHeader::*field)[3], unsigned index) {
  return read_field(builder, (kHeader.*field)[index]);
}

Value* read_header(llvm::IRBuilderBase& builder, uint32_t LaunchHeader::* field) {
  return read_field(builder, kHeader.*field);
}

Value* read_header(llvm::IRBuilderBase& builder, uint64_t LaunchHeader::* field) {
  return read_field(builder, kHeader.*field);
}

Value* read_variable_address(llvm::IRBuilderBase& builder, size_t index) {
  return read_record(builder, variables_offset(*builder.GetInsertBlock()->getModule()) + 8 * index, 64);
}

size_t record_bytes(const Kernel& kernel) {
  return variables_offset(*kernel.function.getParent()) + 8 * kernel.metadata.variables.size();
}

Value* read_parameters_address(llvm::IRBuilderBase& builder) {
  return builder.CreateAdd(read_header(builder, &LaunchHeader::record),
                           builder.getInt64(gpu_abi::kParametersOffset));
}

}  // namespace anywarp::gpu

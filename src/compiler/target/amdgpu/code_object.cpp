#include "compiler/target/amdgpu/code_object.h"

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Object/ELF.h>

#include "support/error.h"

namespace anywarp::amd {
namespace {

llvm::StringRef find_metadata(const std::string& code_object) {
  const auto file = llvm::cantFail(llvm::object::ELF64LEFile::create(code_object));
  llvm::StringRef found;
  for (const auto& segment : llvm::cantFail(file.program_headers())) {
    if (segment.p_type != llvm::ELF::PT_NOTE) continue;
    llvm::Error error = llvm::Error::success();
    for (const auto& note : file.notes(segment, error)) {
      if (note.getType() == llvm::ELF::NT_AMDGPU_METADATA) found = note.getDescAsStringRef(segment.p_align);
    }
    llvm::cantFail(std::move(error));
  }
  return found;
}

}  // namespace

Resources read_resources(const std::string& code_object) {
  llvm::msgpack::Document notes;
  if (!notes.readFromBlob(find_metadata(code_object), false))
    fail(ErrorKind::Internal, "the code object has no notes");
  llvm::msgpack::MapDocNode kernel = notes.getRoot().getMap()["amdhsa.kernels"].getArray()[0].getMap();
  const auto number = [&](const char* key) { return static_cast<uint32_t>(kernel[key].getUInt()); };
  return {.vector_registers = number(".vgpr_count"),
          .scalar_registers = number(".sgpr_count"),
          .spilled_vector_registers = number(".vgpr_spill_count"),
          .spilled_scalar_registers = number(".sgpr_spill_count"),
          .lds_bytes = number(".group_segment_fixed_size"),
          .private_bytes = number(".private_segment_fixed_size")};
}

}  // namespace anywarp::amd

#pragma once

#include <string>

// The steps of libexec/anywarp-fortran. Each throws Error, with the place in the source.
//
// flang can lower CUDA Fortran to LLVM IR only as host code. So `prepare` turns what it could not lower into
// ordinary procedures and calls, with marks, and the IR that results is made once into each side.
namespace anywarp::fortran {

// From and to FIR, in MLIR's generic form.
std::string prepare(const std::string& fir_file);

// These two write bitcode. The first writes nothing if there is no device code.
void make_device_side(const std::string& ir_file, const std::string& output);
// `ptx` is relocatable, with that id, or is empty.
void make_host_side(const std::string& ir_file, const std::string& ptx, const std::string& id,
                    const std::string& output);

// The marks are calls to these.
namespace mark {

inline constexpr char kKernel[] = "_anywarp_mark_kernel";           // (is cooperative)
inline constexpr char kDeviceProcedure[] = "_anywarp_mark_device";  // (is for the host too)
inline constexpr char kShared[] = "_anywarp_mark_shared";           // (local variable)
inline constexpr char kVariable[] = "_anywarp_mark_variable";       // (global variable, Storage)
// A kernel's parameter is the address of something that the launch copies: (parameter, a variable of its
// type).
inline constexpr char kCopied[] = "_anywarp_mark_copied";
// The same for a descriptor. With a variable of the elements' type as well, those must be adjacent.
inline constexpr char kCopiedDescriptor[] = "_anywarp_mark_descriptor";
inline constexpr char kCopiedSection[] = "_anywarp_mark_section";
// The function that holds the marks of the variables.
inline constexpr char kVariableList[] = "_anywarp_variables";
// Returns the start of the shared memory that the launch gives.
inline constexpr char kDynamicShared[] = "_anywarp_dynamic_shared";

}  // namespace mark

// clang's name for the host's side of a kernel is the kernel's, after this.
inline constexpr char kStubPrefix[] = "__device_stub__";

}  // namespace anywarp::fortran

/* Compiles NVVM IR, which is LLVM IR for kernels, to PTX. */
#ifndef __NVVM_H__
#define __NVVM_H__

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NVVM_SUCCESS = 0,
  NVVM_ERROR_OUT_OF_MEMORY = 1,
  NVVM_ERROR_PROGRAM_CREATION_FAILURE = 2,
  NVVM_ERROR_IR_VERSION_MISMATCH = 3,
  NVVM_ERROR_INVALID_INPUT = 4,
  NVVM_ERROR_INVALID_PROGRAM = 5,
  NVVM_ERROR_INVALID_IR = 6,
  NVVM_ERROR_INVALID_OPTION = 7,
  NVVM_ERROR_NO_MODULE_IN_PROGRAM = 8,
  NVVM_ERROR_COMPILATION = 9,
  NVVM_ERROR_CANCELLED = 10
} nvvmResult;

typedef struct _nvvmProgram* nvvmProgram;

const char* nvvmGetErrorString(nvvmResult result);
nvvmResult nvvmVersion(int* major, int* minor);
nvvmResult nvvmIRVersion(int* major, int* minor, int* debug_major, int* debug_minor);

nvvmResult nvvmCreateProgram(nvvmProgram* program);
nvvmResult nvvmDestroyProgram(nvvmProgram* program);
/* A module is text or bitcode. Of a lazy one, only what the others use is linked. */
nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char* module, size_t bytes, const char* name);
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char* module, size_t bytes,
                                      const char* name);
nvvmResult nvvmVerifyProgram(nvvmProgram program, int option_count, const char** options);
nvvmResult nvvmCompileProgram(nvvmProgram program, int option_count, const char** options);

/* Sizes include the final NUL. */
nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t* size);
nvvmResult nvvmGetCompiledResult(nvvmProgram program, char* ptx);
nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t* size);
nvvmResult nvvmGetProgramLog(nvvmProgram program, char* log);

#ifdef __cplusplus
}
#endif

#endif

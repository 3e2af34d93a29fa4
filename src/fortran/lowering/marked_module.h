#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <vector>

#include "fortran/contract.h"

namespace anywarp::fortran {

// The IR of a prepared file, with its marks read and removed, apart from those for shared memory.
class MarkedModule {
 public:
  struct Copied {
    llvm::Argument* parameter;
    uint64_t bytes;
    uint64_t element_bytes;  // 0 unless it is a descriptor whose first stride must be that
  };
  struct Kernel {
    llvm::Function* function;
    bool is_cooperative;
    std::vector<Copied> copied = {};
  };
  struct Procedure {
    llvm::Function* function;
    bool is_for_host_too;
  };
  struct Variable {
    llvm::GlobalVariable* variable;
    Storage storage;
  };

  explicit MarkedModule(const std::string& ir_file);
  void write(const std::string& path) const;

  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  std::vector<Kernel> kernels;
  std::vector<Procedure> procedures;
  std::vector<Variable> variables;

 private:
  void read_marks();
};

std::unique_ptr<llvm::Module> read_module(const std::string& path, llvm::LLVMContext& context);
std::vector<llvm::CallInst*> calls_to(llvm::Module& module, llvm::StringRef function);
llvm::AllocaInst* allocate_at_start(llvm::Function& function, llvm::Type* type);
// Each instruction that uses the variable gets what `replacement` builds just before it.
void replace_in_code(llvm::GlobalVariable& variable,
                     llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&)> replacement);
[[noreturn]] void refuse(const llvm::Instruction& instruction, const std::string& message);

// Device code gets printf in place of Fortran's list-directed output.
void lower_prints(llvm::Module& module);

}  // namespace anywarp::fortran

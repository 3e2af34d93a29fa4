#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/probes/probe_passes.h"
#include "compiler/probes/sites.h"

namespace anywarp::probes {

void probe_counts(llvm::Function& function, Table& table) {
  for (llvm::Instruction* access : ir::instructions_of(function)) {
    if (!is_access(*access) || access->hasMetadata(kOwnAccessMetadata) || part_of(*access).offset != 0)
      continue;
    const Site site = describe_access(*access);
    if (site.space != Space::Generic && site.space != Space::Global && site.space != Space::Shared) continue;
    llvm::IRBuilder<> builder(access);
    call_probe_together(builder, add_site(table, site, access->getDebugLoc()),
                        generic_address(builder, pointer_operand(*access)->get()));
  }
}

}  // namespace anywarp::probes

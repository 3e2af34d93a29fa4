#include "compiler/lower/source_map.h"

namespace anywarp::lower {

void SourceMap::begin() {
  llvm::DIFile* file = builder_.createFile(kPtxFileName, "");
  const uint32_t line = routine_.source.position.line;
  llvm::DISubprogram* subprogram = builder_.createFunction(
      file, routine_.source.name, "", file, line,
      builder_.createSubroutineType(builder_.getOrCreateTypeArray({})), line, llvm::DINode::FlagZero,
      llvm::DISubprogram::SPFlagDefinition | llvm::DISubprogram::SPFlagOptimized);
  routine_.function->setSubprogram(subprogram);
  enter({subprogram}, 0, scopes_.size());
}

void SourceMap::begin(llvm::DISubprogram* subprogram) {
  routine_.function->setSubprogram(subprogram);
  enter({subprogram}, 0, scopes_.size());
  const auto& instructions = routine_.body.instructions;
  prologue_ =
      llvm::find_if(instructions, [](const ptx::Instruction& one) { return one.source.column != 0; }) -
      instructions.begin();
}

void SourceMap::enter(const Scope& scope, size_t first, size_t end) {
  for (; first < end && first < scopes_.size(); ++first) scopes_[first] = scope;
}

llvm::DILocation* SourceMap::locate_entry() const {
  llvm::DISubprogram* subprogram = routine_.function->getSubprogram();
  const ptx::Position position = subprogram->isOptimized() ? routine_.source.position : ptx::Position();
  return llvm::DILocation::get(subprogram->getContext(), position.line, position.column, subprogram);
}

llvm::DILocation* SourceMap::locate(size_t instruction) {
  if (instruction < prologue_) return locate_entry();
  const auto [position, source] = std::tie(routine_.body.instructions[instruction].position,
                                           routine_.body.instructions[instruction].source);
  const auto [block, inlined_at] = scopes_[instruction];
  llvm::LLVMContext& context = block->getContext();
  if (source.line == 0 || !program_.source.source_files.contains(source.file)) {
    if (!block->getSubprogram()->isOptimized()) return locate_entry();
    return llvm::DILocation::get(context, position.line, position.column, block);
  }
  llvm::DIScope*& scope = in_files_[{block, source.file}];
  if (scope == nullptr) scope = builder_.createLexicalBlockFile(block, file_at(instruction));
  return llvm::DILocation::get(context, source.line, source.column, scope, inlined_at);
}

llvm::DIFile* SourceMap::file_at(size_t instruction) const {
  for (; instruction < scopes_.size(); ++instruction) {
    const auto file = program_.source.source_files.find(routine_.body.instructions[instruction].source.file);
    if (file != program_.source.source_files.end()) return builder_.createFile(file->second, "");
  }
  return builder_.createFile(kPtxFileName, "");
}

}  // namespace anywarp::lower

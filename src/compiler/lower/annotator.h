#pragma once

#include <memory>

#include "compiler/lower/emitter.h"
#include "compiler/lower/source_map.h"

namespace anywarp::lower {

// Adds what a tool needs, and only the PTX shows, to one function while it is lowered.
class Annotator {
 public:
  virtual ~Annotator() = default;
  // Around the code of the emitter's current instruction.
  virtual void before() {}
  virtual void after() {}
};

// Probes for arithmetic, branches and asynchronous copies, and marks on the addresses of local variables.
std::unique_ptr<Annotator> annotate_for_probes(Emitter& e);

// The source's scopes and variables. Null, with the map not begun, for a function that has no description.
std::unique_ptr<Annotator> annotate_for_debugger(Emitter& e, SourceMap& map);

}  // namespace anywarp::lower

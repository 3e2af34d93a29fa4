#include "support/error.h"
#include "tools/commands.h"

namespace anywarp {

int cc_command(const std::vector<std::string>&) { fail(ErrorKind::Unsupported, "cc is not implemented yet"); }

}  // namespace anywarp

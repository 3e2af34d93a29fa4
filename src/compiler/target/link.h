#pragma once

#include <string>

namespace anywarp {

// Makes a shared object of an object file. For the host, every symbol must be found in the system's
// libraries.
std::string link_shared_object(const std::string& object, bool for_host);

}  // namespace anywarp

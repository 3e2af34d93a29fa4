#include "contract/findings.h"

#include <nlohmann/json.hpp>

namespace anywarp::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, file, address)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, text, file, line, stack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, kernel, notes, key, count)

// Unlike JSON's text, this form takes paths that are not UTF-8.
std::string encode(const Finding& finding) {
  std::string record;
  nlohmann::json::to_msgpack(finding, record);
  return record;
}

Finding decode(std::string_view record) { return nlohmann::json::from_msgpack(record).get<Finding>(); }

}  // namespace anywarp::check

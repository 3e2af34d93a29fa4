#include "tools/check/report.h"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tools/program.h"
#include "tools/source_files.h"

namespace anywarp::check {
namespace {

using Json = nlohmann::ordered_json;

std::string place_of(const Remark& remark) {
  if (remark.file.empty()) return "anywarp";
  const std::string path = short_path(remark.file);
  if (remark.line != 0) return fmt::format("{}:{}", path, remark.line);
  return remark.function.empty() ? path : fmt::format("{} ({})", path, remark.function);
}

std::string headline_of(const Report& report) {
  return report.kernel.empty() ? report.remarks[0].text
                               : fmt::format("in {}, {}", report.kernel, report.remarks[0].text);
}

std::string uri_of(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char byte : path) {
    const bool is_plain = byte < 0x80 && (std::isalnum(byte) != 0 ||
                                          std::string_view("/-._~").find(byte) != std::string_view::npos);
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// SARIF reads square brackets as links.
Json message_of(const std::string& text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '[' || c == ']' ? "\\" : "").push_back(c);
  return {{"text", escaped}};
}

Json location_of(const Remark& remark) {
  Json location = Json::object();
  if (remark.file.empty()) return location;
  const std::string path = short_path(remark.file);
  Json& physical = location["physicalLocation"];
  physical["artifactLocation"]["uri"] = uri_of(path);
  if (!path.starts_with('/')) physical["artifactLocation"]["uriBaseId"] = "SRCROOT";
  if (remark.line != 0) physical["region"]["startLine"] = remark.line;
  if (!remark.source.empty()) physical["region"]["snippet"]["text"] = remark.source;
  return location;
}

Json result_of(const Report& report) {
  Json result = {{"ruleId", info(report.kind).name},
                 {"ruleIndex", static_cast<int>(report.kind)},
                 {"level", "error"},
                 {"message", message_of(headline_of(report))},
                 {"locations", {location_of(report.remarks[0])}},
                 {"relatedLocations", Json::array()},
                 {"occurrenceCount", report.count}};
  if (!report.kernel.empty())
    result["locations"][0]["logicalLocations"] = {
        {{"fullyQualifiedName", report.kernel}, {"kind", "function"}}};
  for (size_t index = 1; index < report.remarks.size(); ++index) {
    Json related = location_of(report.remarks[index]);
    related["id"] = index;
    related["message"] = message_of(report.remarks[index].text);
    result["relatedLocations"].push_back(std::move(related));
  }
  result["suppressions"] = report.is_suppressed ? Json{{{"kind", "external"}}} : Json::array();
  return result;
}

}  // namespace

std::string render_text(const Report& report) {
  std::string text;
  for (const Remark& remark : report.remarks) {
    const std::string line = text.empty() ? fmt::format("{}: error: {}: {}", place_of(remark),
                                                        info(report.kind).name, headline_of(report))
                                          : fmt::format("{}: note: {}", place_of(remark), remark.text);
    text += printable(line) + "\n";
    if (!remark.source.empty()) text += fmt::format("{:6} | {}\n", remark.line, printable(remark.source));
  }
  return text;
}

std::string render_sarif(const std::vector<Report>& reports) {
  Json run;
  Json& driver = run["tool"]["driver"] = {{"name", "anywarp check"}, {"version", ANYWARP_VERSION}};
  for (const KindInfo& kind : kKinds)
    driver["rules"].push_back({{"id", kind.name}, {"shortDescription", {{"text", kind.summary}}}});
  run["originalUriBaseIds"]["SRCROOT"]["uri"] = uri_of(std::filesystem::current_path() / "");
  run["results"] = Json::array();
  for (const Report& report : reports) run["results"].push_back(result_of(report));
  const Json log = {
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", {run}}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace anywarp::check

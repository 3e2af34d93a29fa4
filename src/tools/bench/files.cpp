#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/files.h"
#include "tools/bench/run.h"
#include "tools/page.h"

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& field, const std::optional<T>& value) { field = value ? json(*value) : json(); }
  static void from_json(const json& field, std::optional<T>& value) {
    if (!field.is_null()) value = field.get<T>();
  }
};

namespace anywarp {

std::string_view bench_page();

namespace bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Efficiency, ratio, peak, peak_name, source, denominator)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Power, watts, flops_per_watt, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, name, unit, value, sustained, size, note, per_device, per_card,
                                   efficiencies, power)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ratio, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Missing, name, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Run, anywarp_version, date, label, device, ranks, hosts, devices, cards,
                                   devices_per_card, multiprocessors, figures, ratios, missing)

namespace {

using Json = nlohmann::json;

std::string text_of(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string render_json(const Run& run) {
  Json object = run;
  object["format_version"] = kFormatVersion;
  return text_of(object, 2) + "\n";
}

std::string render_html(std::span<const Run> runs) {
  return fill_page(bench_page(), text_of(std::vector(runs.begin(), runs.end()), -1));
}

Run load_run(const std::string& path) {
  try {
    const Json object = Json::parse(read_file(path));
    if (const int version = object.at("format_version"); version != kFormatVersion)
      fail(ErrorKind::Unsupported, "{} has format version {}, and this anywarp reads version {}", path,
           version, kFormatVersion);
    return object.get<Run>();
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    fail(ErrorKind::InvalidInput, "{} is not a run that `anywarp bench` saved: {}", path,
         cause.substr(cause.find("] ") + 2));
  }
}

}  // namespace bench
}  // namespace anywarp

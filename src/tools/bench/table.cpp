#include <fmt/core.h>

#include <algorithm>

#include "tools/bench/run.h"
#include "tools/program.h"

namespace anywarp::bench {
namespace {

std::string amount(double value, std::string_view unit) {
  constexpr const char* kPrefixes[] = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
  size_t prefix = 0;
  value *= 1e9;
  for (; value >= 999.5 && prefix + 1 < std::size(kPrefixes); ++prefix) value /= 1000;
  return fmt::format("{:.{}f} {}{}", value,
                     value >= 99.95   ? 0
                     : value >= 9.995 ? 1
                                      : 2,
                     kPrefixes[prefix], unit);
}

std::string counted(int count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::vector<std::string> remarks_on(const Figure& figure, const Run& run) {
  std::vector<std::string> remarks = {figure.note};
  if (figure.per_device && figure.per_card && (run.devices > 1 || run.devices_per_card > 1)) {
    const bool is_whole = run.devices == run.cards * run.devices_per_card;
    remarks.push_back(fmt::format("{} per device; {} per card{}", amount(*figure.per_device, figure.unit),
                                  amount(*figure.per_card, figure.unit),
                                  is_whole ? "" : ", if its idle devices would do as well"));
  }
  for (const Efficiency& efficiency : figure.efficiencies)
    remarks.push_back(fmt::format("{:.0f}% of the {}, {}", 100 * efficiency.ratio, efficiency.denominator,
                                  amount(efficiency.peak, figure.unit)));
  if (const auto& power = figure.power)
    remarks.push_back(fmt::format("{} per watt, at {:.3g} W from {}",
                                  amount(power->flops_per_watt, figure.unit), power->watts, power->source));
  return remarks;
}

}  // namespace

std::string render_table(const Run& run) {
  std::string text;
  const auto add = [&](const std::string& line) { text += printable(line) + '\n'; };
  if (!run.label.empty()) add(run.label);
  add(fmt::format("{}: {} on {}, {}, {}; {}", run.device, counted(run.ranks, "rank"),
                  counted(run.devices, "device"), counted(run.cards, "card"), counted(run.hosts, "host"),
                  run.date));
  add("");
  for (const Figure& figure : run.figures) {
    bool is_first = true;
    for (const std::string& remark : remarks_on(figure, run)) {
      add(fmt::format("{:<19}{:>13}  {}", is_first ? figure.name : "",
                      is_first ? amount(figure.value, figure.unit) : "", remark));
      is_first = false;
    }
  }
  for (const Missing& missing : run.missing)
    add(fmt::format("{:<19}{:>13}  {}", missing.name, "not measured", missing.reason));
  if (!run.ratios.empty()) add("");
  for (const Ratio& ratio : run.ratios) add(fmt::format("{:<26}{:>6.3g}", ratio.name, ratio.value));
  const auto lacks_power = [](const Figure& figure) { return figure.unit == "FLOP/s" && !figure.power; };
  if (std::ranges::any_of(run.figures, lacks_power))
    text += "\nA rate has no figure per watt unless a sensor covers it, or --watts gives the power.\n";
  return text;
}

}  // namespace anywarp::bench

#include "support/launcher.h"

#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>

namespace anywarp {
namespace {

struct Launcher {
  const char* local_rank;
  const char* local_ranks;
  const char* ranks;
  bool binds;
};

// One that may have been started by another comes before it.
constexpr Launcher kLaunchers[] = {
    {"LOCAL_RANK", "LOCAL_WORLD_SIZE", "WORLD_SIZE", false},
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_SIZE", true},
    {"MPI_LOCALRANKID", "MPI_LOCALNRANKS", "PMI_SIZE", true},
};

std::optional<unsigned> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  unsigned number = 0;
  return text != nullptr && std::istringstream(text) >> number ? std::optional(number) : std::nullopt;
}

// Slurm gives a list such as "4(x2),3": two nodes with four tasks, and one with three.
std::optional<unsigned> tasks_on_this_node() {
  const char* list = std::getenv("SLURM_STEP_TASKS_PER_NODE");
  std::optional<unsigned> node = number_in("SLURM_NODEID");
  std::istringstream entries(list != nullptr ? list : "");
  for (std::string entry; node && std::getline(entries, entry, ',');) {
    unsigned tasks = 0;
    unsigned nodes = 1;
    if (!(std::istringstream(entry) >> tasks)) break;
    if (const size_t times = entry.find('x'); times != std::string::npos)
      std::istringstream(entry.substr(times + 1)) >> nodes;
    if (*node < nodes) return tasks;
    *node -= nodes;
  }
  return std::nullopt;
}

std::optional<JobPlace> place_of(std::optional<unsigned> local_rank, std::optional<unsigned> local_ranks,
                                 std::optional<unsigned> ranks, bool binds) {
  if (!local_rank || !local_ranks || *local_rank >= *local_ranks) return std::nullopt;
  return JobPlace{*local_rank, *local_ranks, ranks.value_or(0) > *local_ranks, binds};
}

}  // namespace

JobPlace find_job_place() {
  for (const auto& [local_rank, local_ranks, ranks, binds] : kLaunchers) {
    if (const auto place = place_of(number_in(local_rank), number_in(local_ranks), number_in(ranks), binds))
      return *place;
  }
  return place_of(number_in("SLURM_LOCALID"), tasks_on_this_node(), number_in("SLURM_STEP_NUM_TASKS"), true)
      .value_or(JobPlace{});
}

}  // namespace anywarp

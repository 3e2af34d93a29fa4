#include "runtime/device/cpu/split.h"

#include <gtest/gtest.h>

#include "runtime/failure.h"
#include "support/files.h"

namespace anywarp::runtime::cpu {
namespace {

using Cpus = std::vector<std::vector<int>>;

HostMachine machine_with(std::vector<int> cpus) {
  HostMachine machine;
  machine.cores = cpus.size();
  machine.cpus = std::move(cpus);
  machine.memory_bytes = machine.available_bytes = uint64_t{8} << 30;
  return machine;
}

Cpus cpus_of(const SplitRequest& request, std::vector<int> cpus = {0, 1, 2, 3, 4, 5, 6, 7}) {
  Cpus parts;
  for (const HostMachine& part : split_machine(machine_with(std::move(cpus)), request))
    parts.push_back(part.cpus);
  return parts;
}

TEST(Split, ByCount) {
  EXPECT_EQ(cpus_of({"2"}), (Cpus{{0, 1, 2, 3}, {4, 5, 6, 7}}));
  EXPECT_EQ(cpus_of({""}, {3, 5}), (Cpus{{3, 5}}));
  for (const char* setting : {"0", "65", "2x", "-1", "nodes"}) EXPECT_THROW(cpus_of({setting}), Failure);
}

TEST(Split, ByNodeLeavesOutThoseWithNoAllowedCore) {
  const TemporaryDirectory nodes;
  for (const auto& [name, list] :
       {std::pair("node10", "2-3,6-7\n"), {"node2", "0-1,4,5\n"}, {"node3", "8-15\n"}, {"node4", "\n"}}) {
    std::filesystem::create_directory(nodes.path() / name);
    write_file(nodes.path() / name / "cpulist", list);
  }
  EXPECT_EQ(cpus_of({.setting = "numa", .nodes = nodes.path()}), (Cpus{{0, 1, 4, 5}, {2, 3, 6, 7}}));
  EXPECT_EQ(cpus_of({.setting = "numa", .nodes = nodes.path() / "absent"}, {1, 2}), (Cpus{{1, 2}}));
}

TEST(Split, ARankGetsItsShareOnWhicheverDeviceItPicks) {
  EXPECT_EQ(cpus_of({"", {.local_rank = 1, .local_ranks = 2}}), Cpus(2, {4, 5, 6, 7}));
  EXPECT_EQ(cpus_of({"2", {.local_rank = 3, .local_ranks = 4}}), (Cpus{{2, 3}, {6, 7}}));
}

TEST(Split, ARankThatIsBoundAlreadyKeepsItsCores) {
  const auto own = [](unsigned ranks) {
    return split_machine(machine_with({4, 5, 6, 7}), {"", {1, ranks, false, true}, 8}).front();
  };
  EXPECT_EQ(own(2).cpus, (std::vector{4, 5, 6, 7}));
  EXPECT_EQ(own(2).cores, 4U);
  EXPECT_EQ(own(4).cores, 2U);
  EXPECT_EQ(own(4).memory_bytes, uint64_t{2} << 30);
}

std::tuple<unsigned, unsigned, bool> place_with(
    std::initializer_list<std::pair<const char*, const char*>> variables) {
  for (const auto& [name, value] : variables) setenv(name, value, 1);
  const JobPlace place = find_job_place();
  for (const auto& [name, value] : variables) unsetenv(name);
  return {place.local_rank, place.local_ranks, place.has_other_hosts};
}

TEST(Launcher, IsReadFromItsVariables) {
  EXPECT_EQ(place_with({{"LOCAL_RANK", "1"}, {"LOCAL_WORLD_SIZE", "2"}, {"WORLD_SIZE", "2"}}),
            std::tuple(1U, 2U, false));
  EXPECT_EQ(place_with({{"LOCAL_RANK", "2"}, {"LOCAL_WORLD_SIZE", "2"}}), std::tuple(0U, 1U, false));
  EXPECT_EQ(place_with({{"OMPI_COMM_WORLD_LOCAL_RANK", "0"},
                        {"OMPI_COMM_WORLD_LOCAL_SIZE", "3"},
                        {"OMPI_COMM_WORLD_SIZE", "6"}}),
            std::tuple(0U, 3U, true));
  for (const auto& [node, tasks] : {std::pair("1", 4U), {"2", 3U}}) {
    EXPECT_EQ(place_with({{"SLURM_LOCALID", "2"},
                          {"SLURM_NODEID", node},
                          {"SLURM_STEP_TASKS_PER_NODE", "4(x2),3"},
                          {"SLURM_STEP_NUM_TASKS", "11"}}),
              std::tuple(2U, tasks, true));
  }
}

}  // namespace
}  // namespace anywarp::runtime::cpu

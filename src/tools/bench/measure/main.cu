// usage: measure SECONDS LINPACK_ORDER NAME...
// Rank 0 prints lines of fields with tabs between them, which ../measuring.cpp reads.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>

#include "measure.cuh"

namespace {

constexpr int kProtocol = 1;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void choose_device() {
  int count = 0;
  CHECK(cudaGetDeviceCount(&count));
  const int chosen = job::rank_on_host() % count;
  CHECK(cudaSetDevice(chosen));
  CHECK(cudaGetDeviceProperties(&device, chosen));
  int on_card = 0;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp other;
    CHECK(cudaGetDeviceProperties(&other, index));
    on_card += index == chosen || (device.isMultiGpuBoard && other.isMultiGpuBoard &&
                                   other.multiGpuBoardGroupID == device.multiGpuBoardGroupID);
  }

  struct Place {
    char host[256];
    cudaUUID_t uuid;
    int multiprocessors;
    int card;  // negative for one that holds no other device
  } own = {{}, device.uuid, device.multiProcessorCount, on_card > 1 ? device.multiGpuBoardGroupID : -1};
  gethostname(own.host, sizeof own.host - 1);
  std::set<std::string> hosts, devices, cards;
  int multiprocessors = 0;
  for (const Place& place : job::gather(own)) {
    const std::string host = place.host, uuid(place.uuid.bytes, sizeof place.uuid.bytes);
    hosts.insert(host);
    if (devices.insert(host + uuid).second) multiprocessors += place.multiprocessors;
    cards.insert(host + '/' + (place.card < 0 ? uuid : std::to_string(place.card)));
  }
  char bus[32] = "";
  CHECK(cudaDeviceGetPCIBusId(bus, sizeof bus, chosen));
  if (job::rank() == 0)
    std::printf("device\t%d\t%s\t%s\t%d\t%zu\t%zu\t%zu\t%d\t%d\n", kProtocol, device.name, bus, job::ranks(),
                hosts.size(), devices.size(), cards.size(), on_card, multiprocessors);
}

void measure(int count, char** arguments) {
  const std::map<std::string, void (*)()> benchmarks = {
      {"memory", measure_memory},       {"launch", measure_launch},
      {"fp16", measure_fp16},           {"fp32", measure_fp32},
      {"fp64", measure_fp64},           {"gemm", measure_gemm},
      {"attention", measure_attention}, {"all-reduce", measure_all_reduce},
      {"linpack", measure_linpack}};
  if (count < 3) throw std::runtime_error("this program is for `anywarp bench` to run");
  settings = {std::strtod(arguments[1], nullptr), std::stoi(arguments[2])};
  choose_device();
  for (int index = 3; index < count; ++index) attempt(arguments[index], benchmarks.at(arguments[index]));
  destroy_job_communicator();
}

}  // namespace

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  const std::string text = std::string(call) + ": " + cudaGetErrorString(status);
  if (status == cudaErrorNotSupported || status == cudaErrorNoKernelImageForDevice) throw Unavailable(text);
  throw std::runtime_error(text);
}

void wait_for_device() {
  check(cudaGetLastError(), "a launch");
  CHECK(cudaDeviceSynchronize());
}

Timing time_once(const std::function<void()>& work) {
  wait_for_device();
  job::largest(0);  // as a barrier
  const double start = now();
  work();
  wait_for_device();
  const double seconds = job::largest(now() - start);
  return {seconds, seconds, start, now()};
}

bool is_brief(const std::function<void()>& work) {
  work();  // The first run compiles its kernels.
  return time_once(work).best_seconds < settings.seconds / 50;
}

Timing time_repeated(const std::function<void()>& work) {
  work();
  const int repeats =
      static_cast<int>(std::clamp(settings.seconds / 20 / time_once(work).best_seconds, 1.0, 1e4));
  Timing all = {HUGE_VAL, 0, now(), 0};
  int rounds = 0;
  do {
    const Timing round = time_once([&] {
      for (int repeat = 0; repeat < repeats; ++repeat) work();
    });
    all.best_seconds = std::min(all.best_seconds, round.best_seconds / repeats);
    all.end = round.end;
    ++rounds;
  } while (job::largest(all.end - all.start) < settings.seconds);
  all.mean_seconds = (all.end - all.start) / rounds / repeats;
  return all;
}

void report(const char* name, double amount, const Timing& timing, long long size, const std::string& note) {
  const auto figure = [&](double seconds) { return amount == 0 ? seconds : amount / seconds; };
  if (job::rank() == 0)
    std::printf("figure\t%s\t%.6g\t%.6g\t%.6f\t%.6f\t%lld\t%s\n", name, figure(timing.best_seconds),
                figure(timing.mean_seconds), timing.start, timing.end, size, note.c_str());
}

void attempt(const char* name, const std::function<void()>& measure) {
  try {
    measure();
  } catch (const Unavailable& reason) {
    if (job::rank() == 0) std::printf("missing\t%s\t%s\n", name, reason.what());
  }
}

void expect_near(const char* name, double got, double wanted, double tolerance) {
  if (std::fabs(got - wanted) <= tolerance) return;
  throw std::runtime_error(std::string(name) + " gives a wrong result: " + std::to_string(got) +
                           " in place of " + std::to_string(wanted));
}

int main(int count, char** arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  job::start();
  try {
    measure(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: rank %d: %s\n", job::rank(), error.what());
    std::_Exit(1);  // Other ranks may be waiting, so nothing may wait for them.
  }
  job::finish();
}

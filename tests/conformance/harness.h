#pragma once

// The conformance suite's harness, in plain CUDA so that NVIDIA's toolkit builds the suite too. It supplies
// main(), whose arguments select the cases that have one of them in their name.
//
//   TEST_CASE(doubles_each_value) {
//     std::vector<int> values = Random(1).values<int>(100, -50, 50);
//     Buffer<int> data(values);
//     twice<<<1, 100>>>(data);
//     expect_each("data", data.read(), [&](size_t i) { return 2 * values[i]; });
//   }

#include <cuda_runtime.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <type_traits>
#include <vector>

#define TEST_CASE(name)                                                     \
  static void case_##name();                                                \
  static const harness::Registration registered_##name(#name, case_##name); \
  static void case_##name()

// Ends the case unless a runtime or driver call succeeds.
#define CHECK_CUDA(call) harness::check_status((call), #call, __FILE__, __LINE__)

// These two fail the case and go on.
#define EXPECT(condition) \
  ((condition) ? void() : harness::report("%s:%d: expected %s", __FILE__, __LINE__, #condition))
#define EXPECT_EQ(got, want) harness::expect_value((got), (want), #got, __FILE__, __LINE__)

namespace harness {

struct Case {
  const char* name;
  void (*run)();
};
struct CaseAborted {};

inline std::vector<Case> cases;
inline int failures = 0;

struct Registration {
  Registration(const char* name, void (*run)()) { cases.push_back({name, run}); }
};

// A short printf-formatted text, for labels: expect_each(Text("width %d", width), ...).
class Text {
 public:
  __attribute__((format(printf, 2, 3))) explicit Text(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text_, sizeof text_, format, arguments);
    va_end(arguments);
  }
  const char* c_str() const { return text_; }
  operator const char*() const { return text_; }

 private:
  char text_[200];
};

// Prints one line and fails the current case.
__attribute__((format(printf, 1, 2))) inline void report(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("  ", stderr);
  vfprintf(stderr, format, arguments);
  fputs("\n", stderr);
  va_end(arguments);
  ++failures;
}

template <typename Status>
void check_status(Status status, const char* call, const char* file, int line) {
  if (status == 0) return;
  const char* name = "driver error";
  if constexpr (std::is_same_v<Status, cudaError_t>) name = cudaGetErrorName(status);
  report("%s:%d: %s gave %s (%d)", file, line, call, name, static_cast<int>(status));
  throw CaseAborted();
}

// Ends the case if a launch so far has failed.
inline void synchronize() {
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaDeviceSynchronize());
}

template <typename T>
Text show(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return Text("%.17g (%a)", static_cast<double>(value), static_cast<double>(value));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value);
    return Text("%lld (0x%llx)", static_cast<long long>(value), bits);
  } else {
    char hex[129] = "";
    for (size_t i = 0; i < sizeof value && i < 64; ++i) {
      snprintf(hex + 2 * i, 3, "%02x", reinterpret_cast<const unsigned char*>(&value)[i]);
    }
    return Text("bytes %s", hex);
  }
}

// Equal bytes, so 0 differs from -0. Any NaN matches any other: compare integers to check a payload.
template <typename T>
bool same(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (a != a && b != b) return true;
  }
  return memcmp(&a, &b, sizeof(T)) == 0;
}

template <typename T, typename U>
void expect_value(const T& got, const U& want, const char* label, const char* file, int line) {
  const T wanted = static_cast<T>(want);
  if (same(got, wanted)) return;
  report("%s:%d: %s is %s, expected %s", file, line, label, show(got).c_str(), show(wanted).c_str());
}

// Checks matches(got[i], model(i)) for each i, and prints the first mismatches. Returns whether all matched.
template <typename T, typename Model, typename Matches>
bool expect_each(const char* label, const std::vector<T>& got, Model model, Matches matches) {
  constexpr size_t kShown = 5;
  size_t wrong = 0;
  for (size_t i = 0; i < got.size(); ++i) {
    const T want = static_cast<T>(model(i));
    if (matches(got[i], want) || ++wrong > kShown) continue;
    report("%s[%zu] is %s, expected %s", label, i, show(got[i]).c_str(), show(want).c_str());
  }
  if (wrong > kShown) report("%s: %zu of %zu values are wrong", label, wrong, got.size());
  if (got.empty()) report("%s: nothing to compare", label);
  return wrong == 0;
}

template <typename T, typename Model>
bool expect_each(const char* label, const std::vector<T>& got, Model model) {
  return expect_each(label, got, model, same<T>);
}

template <typename T>
bool expect_equal(const char* label, const std::vector<T>& got, const std::vector<T>& want) {
  if (got.size() == want.size()) return expect_each(label, got, [&](size_t i) { return want[i]; });
  report("%s has %zu values, expected %zu", label, got.size(), want.size());
  return false;
}

// The tolerance is relative for values above 1, and absolute below.
template <typename T, typename Model>
bool expect_near(const char* label, const std::vector<T>& got, Model model, double tolerance) {
  return expect_each(label, got, model, [=](T value, T want) {
    const double scale = want > 1 ? want : want < -1 ? -want : 1;
    return same(value, want) || (value - want <= tolerance * scale && want - value <= tolerance * scale);
  });
}

// The value of memory that a Buffer's kernels have not written: every byte is 0xA5.
constexpr int kUnwrittenByte = 0xA5;
template <typename T>
T unwritten() {
  T value;
  memset(static_cast<void*>(&value), kUnwrittenByte, sizeof value);
  return value;
}

// An array in device memory. It converts to its pointer.
template <typename T>
class Buffer {
 public:
  explicit Buffer(size_t size) : size_(size) {
    CHECK_CUDA(cudaMalloc(reinterpret_cast<void**>(&data_), bytes()));
    CHECK_CUDA(cudaMemset(data_, kUnwrittenByte, bytes()));
  }
  explicit Buffer(const std::vector<T>& values) : Buffer(values.size()) {
    CHECK_CUDA(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  Buffer(size_t size, const T& value) : Buffer(std::vector<T>(size, value)) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { cudaFree(data_); }

  T* data() const { return data_; }
  operator T*() const { return data_; }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

  // Waits for the device, and ends the case if a launch has failed.
  std::vector<T> read() const {
    synchronize();
    std::vector<T> values(size_);
    CHECK_CUDA(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

// SplitMix64: the same sequence with every compiler and library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  // Both ends are included.
  template <typename T>
  T between(T low, T high) {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(low + (static_cast<double>(high) - low) * 0x1p-53 * (next() >> 11));
    } else {
      const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
      return static_cast<T>(static_cast<uint64_t>(low) + (count == 0 ? next() : next() % count));
    }
  }

  template <typename T>
  std::vector<T> values(size_t count, T low, T high) {
    std::vector<T> result(count);
    for (T& value : result) value = between(low, high);
    return result;
  }

  // Values whose every byte is random.
  template <typename T>
  std::vector<T> bits(size_t count) {
    std::vector<T> result(count);
    auto* bytes = reinterpret_cast<unsigned char*>(result.data());
    for (size_t i = 0; i < count * sizeof(T); ++i) bytes[i] = static_cast<unsigned char>(next());
    return result;
  }

 private:
  uint64_t state_;
};

inline bool run_case(const Case& test) {
  fprintf(stderr, "case %s\n", test.name);
  failures = 0;
  try {
    test.run();
  } catch (const CaseAborted&) {
    cudaGetLastError();
  }
  if (failures != 0) fprintf(stderr, "FAILED %s\n", test.name);
  return failures == 0;
}

}  // namespace harness

using namespace harness;

int main(int argc, char** argv) {
  int ran = 0;
  int passed = 0;
  for (const Case& test : cases) {
    bool selected = argc == 1;
    for (int i = 1; i < argc; ++i) selected |= strstr(test.name, argv[i]) != nullptr;
    if (!selected) continue;
    ++ran;
    passed += run_case(test);
  }
  fprintf(stderr, "%d of %d cases passed\n", passed, ran);
  return ran > 0 && passed == ran ? 0 : 1;
}

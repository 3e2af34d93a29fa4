#pragma once

// Instruction results from an NVIDIA GPU, as test data (docs/testing.md). Each line of a recording is a key,
// a tab, every 13th row's result in hexadecimal, a tab, and the instruction's code for people to read.
//
// ANYWARP_RECORD=FILE appends this run's results. ANYWARP_RECORDING=FILE reads another file than
// recorded.tsv.

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "harness.h"

namespace recording {

using Results = std::vector<unsigned long long>;

// Odd, so that the sample meets every lane of a warp.
constexpr size_t kRowStep = 13;

// FNV-1a of all that decides the results, so that a changed test does not meet an old recording.
inline uint64_t key_of(std::string_view bytes, uint64_t key = 0xcbf29ce484222325) {
  for (const unsigned char byte : bytes) key = (key ^ byte) * 0x100000001b3;
  return key;
}

inline void append(uint64_t key, std::string code, const unsigned long long* results, size_t rows) {
  const char* path = std::getenv("ANYWARP_RECORD");
  if (path == nullptr) return;
  std::ofstream file(path, std::ios::app);
  file << std::hex << key;
  for (size_t row = 0; row < rows; row += kRowStep) file << (row == 0 ? '\t' : ' ') << results[row];
  for (char& c : code) c = c == '\n' ? ' ' : c;
  if (!(file << '\t' << code << '\n').flush()) harness::report("cannot write %s", path);
}

inline std::map<uint64_t, Results> read_all() {
  const std::string here = __FILE__;
  const char* chosen = std::getenv("ANYWARP_RECORDING");
  std::ifstream file(chosen != nullptr ? chosen : here.substr(0, here.rfind('/') + 1) + "recorded.tsv");
  if (chosen != nullptr && !file) harness::report("cannot read %s", chosen);
  std::map<uint64_t, Results> all;
  for (std::string line; std::getline(file, line);) {
    std::istringstream numbers(line.substr(0, line.find('\t', line.find('\t') + 1)));
    uint64_t key = 0;
    Results results;
    numbers >> std::hex >> key;
    for (unsigned long long value = 0; numbers >> value;) results.push_back(value);
    all[key] = std::move(results);
  }
  return all;
}

// Empty if nothing was recorded.
inline const Results& find(uint64_t key) {
  static std::map<uint64_t, Results> all = read_all();
  return all[key];
}

}  // namespace recording

#undef NDEBUG
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <string>

#include "threads.cuh"

// The lines that `action` writes to a standard stream.
template <typename Action>
std::vector<std::string> lines_from(FILE* stream, Action action) {
  FILE* file = tmpfile();
  fflush(stream);
  const int saved = dup(fileno(stream));
  dup2(fileno(file), fileno(stream));
  action();
  fflush(stream);
  dup2(saved, fileno(stream));
  close(saved);

  std::vector<std::string> lines;
  EXPECT(fseek(file, 0, SEEK_SET) == 0);
  for (char line[1000]; fgets(line, sizeof line, file) != nullptr;)
    lines.emplace_back(line, strcspn(line, "\n"));
  fclose(file);
  return lines;
}

template <typename Launch>
std::vector<std::string> printed_by(Launch launch) {
  return lines_from(stdout, [&] {
    launch();
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  });
}

static void expect_lines(const std::vector<std::string>& got, const std::vector<std::string>& want) {
  EXPECT_EQ(got.size(), want.size());
  const auto [a, b] = std::mismatch(got.begin(), got.end(), want.begin(), want.end());
  if (a != got.end() && b != want.end()) report("printed '%s', expected '%s'", a->c_str(), b->c_str());
}

__global__ void print_formats(int number, long long wide, float real, const char* text) {
  printf("no arguments, 100%%\n");
  printf("%d %5u|%-5x|%05o %+i %hd %c\n", number, 7u, 255, 8, 3, static_cast<short>(-2), 'z');
  printf("%c %lld %d %llx %lu\n", 'a', wide, number, wide, 1ul << 40);
  printf("%f %.2e %g %8.3f %d %a\n", real, real * 1000.0, 1e-10, -real, number, 0.5);
  printf("%s, %.3s, %6s|\n", "literal", text, text);
}

TEST_CASE(formats) {
  const Buffer<char> text(std::vector<char>{'w', 'a', 'r', 'p', 0});
  expect_lines(
      printed_by([&] { print_formats<<<1, 1>>>(-42, 0x123456789ab, 1.5f, text); }),
      {"no arguments, 100%", "-42     7|ff   |00010 +3 -2 z", "a 1250999896491 -42 123456789ab 1099511627776",
       "1.500000 1.50e+03 1e-10   -1.500 -42 0x1p-1", "literal, war,   warp|"});
}

__global__ void print_from_some_lanes() {
  const unsigned i = this_thread().x();
  for (unsigned round = 0; round < i % 3; ++round) {
    printf(i % 2 ? "%03u odd %u %.1f\n" : "%03u even %u %.1f\n", i, round, i * 0.5);
  }
  if (i % 50 == 49) printf("%03u the same text\n", 999);
}

TEST_CASE(each_active_lane_prints_whole_lines_in_order) {
  std::vector<std::string> got = printed_by([] { print_from_some_lanes<<<4, 50>>>(); }), want;
  std::stable_sort(got.begin(), got.end(), [](auto& a, auto& b) { return a.compare(0, 3, b, 0, 3) < 0; });
  for (unsigned i = 0; i < 200; ++i) {
    for (unsigned round = 0; round < i % 3; ++round) {
      want.emplace_back(Text("%03u %s %u %.1f", i, i % 2 ? "odd" : "even", round, i * 0.5));
    }
  }
  want.insert(want.end(), 4, "999 the same text");
  expect_lines(got, want);
}

__global__ void print_in_turn() {
  for (int turn = 69; turn >= 0; turn -= 23) {
    if (threadIdx.x == turn) printf("thread %d\n", turn);
    __syncthreads();
  }
}

TEST_CASE(barriers_order_the_output) {
  expect_lines(printed_by([] { print_in_turn<<<1, 70>>>(); }),
               {"thread 69", "thread 46", "thread 23", "thread 0"});
}

__global__ void assert_not_chosen(unsigned* out, unsigned n, unsigned chosen) {
  const unsigned i = this_thread().x();
  if (i >= n) return;
  assert(i != chosen);
  __syncthreads();
  out[i] = i;
}

TEST_CASE(assert_ignores_idle_lanes) {
  const Buffer<unsigned> out(110);
  assert_not_chosen<<<2, 64>>>(out, 110, 115);
  expect_each("out", out.read(), [](size_t i) { return i; });
}

// This case comes last, as the error stays with the context.
TEST_CASE(failed_assert_names_its_thread) {
  const Buffer<unsigned> out(110);
  cudaError_t status = cudaSuccess;
  const std::vector<std::string> lines = lines_from(stderr, [&] {
    assert_not_chosen<<<2, 64>>>(out, 110, 101);
    status = cudaDeviceSynchronize();
  });
  EXPECT_EQ(status, cudaErrorAssert);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  for (const char* part :
       {"printing.cu", "assert_not_chosen", "block: [1,0,0]", "thread: [37,0,0]", "i != chosen"}) {
    const auto has_part = [&](const std::string& line) { return line.find(part) != std::string::npos; };
    if (std::none_of(lines.begin(), lines.end(), has_part)) report("the message lacks '%s'", part);
  }
}

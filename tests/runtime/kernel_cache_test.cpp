#include "runtime/kernel_cache.h"

#include <gtest/gtest.h>

#include <chrono>

#include "runtime/compiler_client.h"
#include "runtime/digest.h"
#include "support/files.h"

namespace anywarp::runtime {
namespace {

namespace fs = std::filesystem;

CompiledKernel kernel_with(std::string code) {
  CompiledKernel kernel;
  kernel.metadata.variables = {"table"};
  kernel.code = std::move(code);
  return kernel;
}

class Cache : public testing::Test {
 protected:
  // A compiler that runs `script`, and adds a byte to the file "runs" each time.
  fs::path fake_compiler(const std::string& script) {
    write_file(folder / "reply", encode_reply(kernel_with("code")));
    write_file(folder / "compiler", "#!/bin/sh\ncd \"$(dirname \"$0\")\"\nprintf x >> runs\n" + script);
    fs::permissions(folder / "compiler", fs::perms::owner_all);
    return folder / "compiler";
  }

  const TemporaryDirectory temporary;
  const fs::path folder = temporary.path();
  KernelCache cache{folder, 1 << 20};
  const std::string key = digest("key");
};

TEST_F(Cache, AnEntryStartsWithItsCode) {
  EXPECT_FALSE(cache.find(key));
  const std::string path = cache.store(key, kernel_with("machine code"));
  EXPECT_TRUE(read_file(path).starts_with("machine code"));
  const KernelImage found = cache.find(key).value();
  EXPECT_EQ(found.cached_path, path);
  EXPECT_EQ(found.compiled.code, "machine code");
  EXPECT_EQ(found.compiled.metadata.variables.at(0), "table");
}

TEST_F(Cache, AnyDamageIsAMiss) {
  const std::string path = cache.store(key, kernel_with("machine code"));
  const std::string good = read_file(path);
  for (size_t index = 0; index < good.size(); ++index) {
    std::string changed = good;
    changed[index] ^= 1;
    write_file(path, changed);
    EXPECT_FALSE(cache.find(key)) << index;
    write_file(path, good.substr(0, index));
    EXPECT_FALSE(cache.find(key)) << index;
  }
  write_file(folder / (digest("other") + ".so"), good);
  EXPECT_FALSE(cache.find(digest("other")));
}

TEST_F(Cache, EvictsItsOwnLeastRecentlyUsedFiles) {
  write_file(folder / "notes.so", std::string(2 << 20, 'x'));
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(100);
  for (int index = 0; index < 40; ++index) {
    const std::string path =
        cache.store(digest(std::to_string(index)), kernel_with(std::string(60'000, 'x')));
    fs::last_write_time(path, long_ago + std::chrono::hours(index));
    EXPECT_TRUE(cache.find(digest("0")));
    uintmax_t total = 0;
    for (const auto& file : fs::directory_iterator(folder)) total += file.file_size();
    EXPECT_LE(total, 3U << 20);
  }
  EXPECT_FALSE(cache.find(digest("1")));
  EXPECT_TRUE(cache.find(digest("39")));
  EXPECT_TRUE(fs::exists(folder / "notes.so"));
}

TEST_F(Cache, EveryInputOfTheCompilerIsInTheKey) {
  const fs::path compiler = fake_compiler("cat reply");
  const auto compiles = [&](const char* ptx, const CompileOptions& options, const char* device = "cpu") {
    write_file(folder / "runs", "");
    EXPECT_EQ(CompilerClient(compiler, cache, device).compile(PtxSource(ptx), options).compiled.code, "code");
    return read_file(folder / "runs") == "x";
  };
  EXPECT_TRUE(compiles("ptx", {"k"}));
  EXPECT_FALSE(compiles("ptx", {"k"}));
  EXPECT_TRUE(compiles("other ptx", {"k"}));
  EXPECT_TRUE(compiles("ptx", {"other"}));
  EXPECT_TRUE(compiles("ptx", {"k", {32, 1, 1}}));
  EXPECT_TRUE(compiles("ptx", {"k"}, "another cpu"));
  fake_compiler("cat reply # rebuilt");
  EXPECT_TRUE(compiles("ptx", {"k"}));
}

TEST_F(Cache, ACompilerThatDiesOrIsMissingIsAnError) {
  const auto message_from = [&](const fs::path& compiler) -> std::string {
    try {
      CompilerClient(compiler, cache, "cpu").compile(PtxSource("ptx"), {"k"});
    } catch (const std::exception& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_TRUE(message_from(fake_compiler("kill -KILL $$")).starts_with("the compiler was killed"));
  EXPECT_TRUE(message_from(fake_compiler("head -c -1 reply; exit 3"))
                  .starts_with("the compiler exited with status 3"));
  EXPECT_TRUE(message_from(folder / "absent").starts_with("cannot run the kernel compiler"));
}

}  // namespace
}  // namespace anywarp::runtime

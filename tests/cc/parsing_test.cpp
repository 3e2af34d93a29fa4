// The parts of `anywarp cc` that run no tool.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "support/error.h"
#include "tools/cc/architecture.h"
#include "tools/cc/command_lines.h"
#include "tools/cc/fatbin.h"
#include "tools/cc/option_table.h"
#include "tools/cc/rewrites.h"

namespace anywarp::cc {
namespace {

// With --help, no input is needed.
Options parse(const Arguments& arguments) { return parse_options(Arguments{"--help"} + arguments); }

std::string error_of(const Arguments& arguments) {
  try {
    parse_options(arguments);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Options, TakesEverySpellingOfAValue) {
  for (const Arguments& spelling : std::vector<Arguments>{
           {"-Ia"}, {"-I", "a"}, {"-I=a"}, {"--include-path", "a"}, {"--include-path=a"}}) {
    EXPECT_EQ(parse(spelling).include_directories, Arguments{"a"}) << spelling[0];
  }
  for (const Arguments& spelling : std::vector<Arguments>{{"-O2"}, {"-O", "2"}, {"--optimize=2"}}) {
    EXPECT_EQ(parse(spelling).host_flags, Arguments{"-O2"}) << spelling[0];
  }
}

TEST(Options, PrefersAWholeNameToAnAttachedValue) {
  const Options options = parse({"-lineinfo", "-lm", "-link", "-odir", "d", "-oname", "-m64", "-t4"});
  EXPECT_TRUE(options.line_info);
  EXPECT_EQ(options.libraries, Arguments{"m"});
  EXPECT_EQ(options.output_directory, "d");
  EXPECT_EQ(options.output, "name");
}

TEST(Options, NoRowHidesAnother) {
  for (const OptionRow& row : option_table()) {
    int namesakes = 0;
    for (const OptionRow& other : option_table()) {
      namesakes += other.long_name == row.long_name || other.short_name == row.short_name;
    }
    EXPECT_EQ(namesakes, 1) << row.long_name;
  }
}

TEST(Options, SplitsListsAsNvccDoes) {
  EXPECT_EQ(parse({"-DA=1,B", R"(-DC=1\,2)", "-DF(a,b)=a", R"(-DS="x,y")"}).language_flags,
            (Arguments{"-DA=1", "-DB", "-DC=1,2", "-DF(a,b)=a", R"(-DS="x,y")"}));
  EXPECT_EQ(parse({"-Xcompiler", "-Wall,-fPIC  -O1", "-Xcompiler=-I\"a b\"", "-Xcompiler", "-Wl,-z,now"})
                .host_flags,
            (Arguments{"-Wall", "-fPIC", "-O1", "-Ia b", "-Wl,-z,now"}));
}

TEST(Options, NamesTheCauseOfAnError) {
  const std::pair<Arguments, std::string> cases[] = {{{}, "no input files"},
                                                     {{"-fPIC"}, "unknown option '-fPIC'"},
                                                     {{"--optimise=3"}, "unknown option '--optimise=3'"},
                                                     {{"-"}, "unknown option '-'"},
                                                     {{"-o"}, "option -o: it needs a value"},
                                                     {{"-c=1"}, "option -c: it takes no value"},
                                                     {{"-c", "-ptx"}, "another kind of output"},
                                                     {{"-ftz=yes"}, "'yes' is not one of false, true"},
                                                     {{"-std=c99"}, "'c99' is not one of"},
                                                     {{"-arch=80"}, "'80' is not an architecture"},
                                                     {{"-gencode", "sm_80"}, "not of the form"},
                                                     {{"-Xcompiler", "'-g"}, "a quote is not closed"},
                                                     {{"-optix-ir"}, "no NVIDIA machine code"},
                                                     {{"@absent.rsp"}, "absent.rsp"},
                                                     {{"absent.cu"}, "cannot read 'absent.cu': No such file"},
                                                     {{"/"}, "Is a directory"},
                                                     {{"/dev/null"}, "cannot tell the language"}};
  for (const auto& [arguments, cause] : cases) {
    EXPECT_NE(error_of(arguments).find(cause), std::string::npos) << error_of(arguments);
  }
}

TEST(Options, ForwardsUnknownOnesOnRequest) {
  EXPECT_EQ(parse({"-fPIC", "-forward-unknown-to-host-compiler"}).host_flags, Arguments{"-fPIC"});
}

TEST(Architecture, IsTheHighestThatTheDevicesRun) {
  const auto chosen = [](const Arguments& arguments) {
    return choose_architecture(parse(arguments).architectures);
  };
  EXPECT_EQ(chosen({}), 80);
  EXPECT_EQ(chosen({"-arch=native"}), 80);
  EXPECT_EQ(chosen({"-arch", "sm_52"}), 52);
  EXPECT_EQ(chosen({"-arch=sm_90a"}), 80);
  EXPECT_EQ(chosen({"-gencode", "arch=compute_75,code=[sm_75,compute_75]",
                    "-gencode=arch=compute_60,code=sm_60", "--generate-code=code=sm_89,arch=compute_89"}),
            75);
}

TEST(Rewrites, LeaveOtherTextAlone) {
  const std::pair<decltype(&add_device), std::string_view> cases[] = {
      {normalise_launches, "k<<<f(1, {2}), dim3{3}>>>();"},
      {normalise_launches, "a<b<c<int>> > (x);"},
      {normalise_launches, "friend S& operator << <T>(S&, X);"},
      {normalise_launches, "puts(\"\\\" << <\"); // << <"},
      {normalise_launches, "/* << < */ R\"x(\" << <)x\""},
      {normalise_launches, "<<< /*"},
      {normalise_launches, "\"\\"},
      {escape_register_names, R"(asm("mov.u32 %0, %%clock, %n1;" : "=r"(x) : "n"(a%b)); puts("%d");)"},
      {drop_unroll_pragma, "#pragma unroll\nfor (;;) {} x"},
      {skip_shared_constructor, "__shared__ int @x = 0;"},
      {skip_shared_constructor, "__shared__ Point @p(1, 2);"},
      {drop_device_beside_shared, "__shared__ int a; __device__ int b;"},
      {clear_instead_of_initialising, "int a[@n] = {0, 1};"},
      {add_device, "int __device__ A<B<int>>::@f"}};
  for (const auto& [rewrite, marked] : cases) {
    // The error is at the @, or else at the end.
    std::string text(marked);
    const size_t position = std::min(text.find('@'), text.size() - 1);
    std::erase(text, '@');
    EXPECT_TRUE(rewrite(text, position).empty()) << marked;
  }
}

TEST(Fatbin, HoldsOneTerminatedPtxEntry) {
  const std::string fatbin = make_fatbin("12345678", 75);
  const auto word = [&](size_t offset) {
    uint32_t value = 0;
    std::memcpy(&value, fatbin.data() + offset, sizeof value);
    return value;
  };
  EXPECT_EQ(word(0), 0xBA55ED50);
  EXPECT_EQ(16 + word(8), fatbin.size());
  EXPECT_EQ(word(16) & 0xffff, 1);
  EXPECT_EQ(word(44), 75);
  EXPECT_EQ(fatbin.substr(16 + word(20)), std::string("12345678") + std::string(word(24) - 8, '\0'));
  EXPECT_EQ(fatbin.back(), '\0');
}

}  // namespace
}  // namespace anywarp::cc

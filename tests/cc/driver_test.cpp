// Runs `anywarp cc` on small sources in a scratch folder, as a user would.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "support/files.h"
#include "support/process.h"
#include "tools/cc/command_lines.h"

namespace anywarp::cc {
namespace {

namespace fs = std::filesystem;

// Defines answer(), which gets 42 from a kernel.
constexpr std::string_view kAnswer = R"(
__global__ void twice(int* p) { *p *= 2; }
int answer() {
  int value = 21, *p;
  cudaMalloc(&p, sizeof value);
  cudaMemcpy(p, &value, sizeof value, cudaMemcpyHostToDevice);
  twice<<<1, 1>>>(p);
  cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}
)";
constexpr std::string_view kMain = "int answer(); int main() { return answer(); }\n";

testing::AssertionResult contains(const std::string& text, std::string_view part) {
  return testing::AssertionResult(text.find(part) != std::string::npos) << "looked for '" << part << "' in:\n"
                                                                        << text;
}

class Driver : public testing::Test {
 protected:
  void SetUp() override { fs::current_path(folder_.path()); }
  void TearDown() override { fs::current_path(original_); }

  static void write(const fs::path& path, std::string_view text) {
    fs::create_directories(fs::absolute(path).parent_path());
    write_file(path, text);
  }

  int run(const Arguments& command) {
    const MemoryFile output("output");
    const int status =
        run_process(command, {.output = output.descriptor(), .error = output.descriptor()}).exit_code;
    output_ = output.read();
    return status;
  }

  int cc(const Arguments& arguments) { return run(Arguments{ANYWARP_COMMAND, "cc"} + arguments); }

  // Expects success, in silence.
  void build(const Arguments& arguments) {
    EXPECT_EQ(cc(arguments), 0);
    EXPECT_EQ(output_, "");
  }

  std::string ptx_of(std::string_view source, const Arguments& flags = {}) {
    write("k.cu", source);
    build(flags + Arguments{"-ptx", "k.cu"});
    return read_file("k.ptx");
  }

  std::string error_of(std::string_view source, const Arguments& flags = {}) {
    write("k.cu", source);
    EXPECT_EQ(cc(flags + Arguments{"-c", "k.cu"}), 1);
    EXPECT_FALSE(fs::exists("k.o"));
    return output_;
  }

  const std::string& output() const { return output_; }

 private:
  fs::path original_ = fs::current_path();
  TemporaryDirectory folder_;
  std::string output_;
};

TEST_F(Driver, LinksCudaCxxCAndObjects) {
  write("a/part.cu", kAnswer);
  write("b/part.c", "#include <cuda_runtime.h>\nint one(void) { return (int)make_float2(1, 2).x; }");
  write("c/part.cpp",
        "#include <cuda_fp16.h>\nextern \"C\" int one(); int answer();\n"
        "int main() { return answer() + one() + int(__half(EXTRA)); }");
  build({"-c", "a/part.cu", "-O2", "-g", "-lineinfo"});
  build({"-lm", "-lcuda", "-lcudart_static", "part.o", "b/part.c", "c/part.cpp", "-DEXTRA=7"});
  EXPECT_EQ(run({"./a.out"}), 50);
}

TEST_F(Driver, MakesLibraries) {
  write("answer.cu", kAnswer);
  write("main.cpp", kMain);
  build({"-dc", "-Xcompiler", "-fPIC", "answer.cu"});
  build({"-shared", "answer.o", "-o", "libshared.so"});
  build({"-lib", "answer.o", "-o", "libstatic.a"});
  EXPECT_EQ(cc({"-run", "main.cpp", "-L.", "-lshared", "-Xlinker", "-rpath,$ORIGIN"}), 42) << output();
  EXPECT_EQ(cc({"-run", "-L.", "-lstatic", "main.cpp"}), 42) << output();
}

TEST_F(Driver, ProgramsIgnoreOtherRuntimesOnTheSearchPath) {
  write("main.cu", std::string(kAnswer) + std::string(kMain));
  write("other/libcudart.so.13", "not a library");
  write("other/libcuda.so.1", "not a library");
  build({"main.cu"});
  EXPECT_EQ(run({"env", "LD_LIBRARY_PATH=other", "./a.out"}), 42) << output();
}

TEST_F(Driver, ReadsResponseFiles) {
  write("my main.c", "int main(void) { return A + B(1, 2); }");
  write("outer", "\xEF\xBB\xBF-DA=40\r\n--options-file inner\r\n");
  write("inner", "'-DB(x,y)=y' \"my main.c\"");
  EXPECT_EQ(cc({"@outer", "-run"}), 42) << output();
  write("inner", "@outer");
  EXPECT_EQ(cc({"-optf=outer"}), 1);
  EXPECT_TRUE(contains(output(), "includes itself"));
}

TEST_F(Driver, NamesWhatTheDeviceLinkLacksOrHasTwice) {
  write("a.cu", "__device__ int f(int); __global__ void k(int* p) { *p = f(1); } int main() {}");
  build({"-dc", "a.cu"});
  EXPECT_EQ(cc({"a.o"}), 1);
  EXPECT_TRUE(contains(output(), "a.o: device code uses 'f(int)', which no linked file defines"));
  build({"-dc", "a.cu", "-o", "b.o"});
  EXPECT_EQ(cc({"-dlink", "a.o", "b.o"}), 1);
  EXPECT_TRUE(contains(output(), "defines 'k(int*)' in both a.o and b.o"));
}

TEST_F(Driver, LaunchesOnThePerThreadStream) {
  write("main.cu", std::string(kAnswer) + std::string(kMain));
  EXPECT_EQ(cc({"--default-stream", "per-thread", "main.cu", "-run"}), 42) << output();
  EXPECT_TRUE(contains(read_file("a.out"), "cudaLaunchKernel_ptsz"));
}

TEST_F(Driver, TakesOddPathsAndWindowsText) {
  const std::string folder = "@déjà vu, $(x) 'y'";
  write(folder + "/inc/answer.cuh", kAnswer);
  write(folder + "/my app.txt", "\xEF\xBB\xBF#include <answer.cuh>\r\nint main() { return answer(); }\r\n");
  EXPECT_EQ(
      cc({"-x", "cu", folder + "/my app.txt", "-I", folder + "/inc", "-G", "-o", folder + "/my app", "-run"}),
      42)
      << output();
}

TEST_F(Driver, AcceptsSpacedLaunchBracketsInHeaders) {
  std::string source(kAnswer);
  write("answer.cuh", source.replace(source.find("<<<"), 10, " << <1, 1 >> > "));
  write("main.cu", "#include \"answer.cuh\"\n" + std::string(kMain));
  EXPECT_EQ(cc({"main.cu", "-run"}), 42) << output();
}

TEST_F(Driver, IgnoresAToolkitOnTheSearchPaths) {
  write("toolkit/include/crt/host_config.h", "");
  write("toolkit/include/cuda.h", "#error wrong header");
  write("toolkit/lib64/libnvjpeg.so", "not a library");
  write("main.cpp", "#include <cuda.h>\nint main() {}");
  EXPECT_EQ(run({"env", "CPATH=toolkit/include", ANYWARP_COMMAND, "cc", "main.cpp", "-Itoolkit/include",
                 "-Ltoolkit/lib64", "-lnvjpeg"}),
            0);
  EXPECT_TRUE(contains(output(), "ignoring -lnvjpeg"));
}

TEST_F(Driver, CoversAToolkitAmongOtherPackages) {
  for (const char* header : {"env/crt/host_config.h", "env/zlib.h", "env/nvjpeg.h"}) write(header, "");
  EXPECT_TRUE(contains(error_of("#include <zlib.h>\n#include <nvjpeg.h>", {"-isystem", "env"}),
                       "does not provide nvjpeg.h"));
}

TEST_F(Driver, PutsTheRuntimesOwnHeadersBehindOurs) {
  write("wheel/cuda_fp16.hpp", "");
  write("wheel/cuda_fp16.h", "#error wrong header");
  write("wheel/other.h", "");
  write("a.cu", "#include <cuda_fp16.h>\n#include <other.h>");
  EXPECT_EQ(cc({"-M", "-Iwheel", "a.cu"}), 0) << output();
}

TEST_F(Driver, WritesDependencyRules) {
  write("my header.h", "");
  write("a.cu", "#include \"my header.h\"");
  write("b.cpp", "int main() {}");
  EXPECT_EQ(cc({"-MM", "a.cu"}), 0);
  EXPECT_EQ(output(), "a.o: a.cu my\\ header.h\n");
  build({"-MMD", "-MF", "rules", "a.cu", "b.cpp", "-o", "app"});
  EXPECT_EQ(read_file("rules"), "app: a.cu my\\ header.h\napp: b.cpp\n");
}

TEST_F(Driver, DefinesCudaMacros) {
  write("k.cu", "[__CUDACC__ __CUDA_ARCH__ __CUDACC_VER_MAJOR__ __cplusplus FROM_HOST]");
  EXPECT_EQ(cc({"-E", "k.cu", "-arch=sm_61", "-Xcompiler", "-DFROM_HOST=5"}), 0);
  EXPECT_TRUE(contains(output(), "[1 610 13 201703L 5]"));
}

TEST_F(Driver, FloatOptionsSelectInstructions) {
  constexpr std::string_view kSource =
      "__global__ void k(float* p) { p[0] = p[1] * p[2] + p[3] / sqrtf(p[4]); p[5] = __fsqrt_rn(p[6]); }";
  const std::pair<Arguments, Arguments> cases[] = {
      {{}, {"fma.rn.f32", "div.rn.f32", "sqrt.rn.f32"}},
      {{"-fmad=false", "-prec-div=false"}, {"mul.rn.f32", "add.rn.f32", "div.full.f32"}},
      {{"--use_fast_math"}, {"fma.rn.ftz.f32", "sqrt.approx.ftz.f32", "sqrt.rn.ftz.f32"}},
      {{"-ftz=false", "--use_fast_math", "-prec-sqrt=true"}, {"fma.rn.f32", "div.approx.f32"}}};
  for (const auto& [flags, instructions] : cases) {
    const std::string ptx = ptx_of(kSource, flags);
    for (const std::string& instruction : instructions) EXPECT_TRUE(contains(ptx, instruction));
  }
}

TEST_F(Driver, CommonMathIsStraightLineCode) {
  const std::string ptx = ptx_of(R"(__global__ void k(float* p, double* q) {
    *p = expf(exp2f(exp10f(logf(log2f(log10f(log1pf(tanhf(erff(rsqrtf(powf(*p, p[1])))))))))));
    *q = exp(log(pow(*q, 2)));
  })");
  for (const char* slow : {"bra", "call", ".const", ".local"}) EXPECT_FALSE(contains(ptx, slow));
}

TEST_F(Driver, CompilesAnIndexedStructParameter) {
  EXPECT_TRUE(contains(ptx_of("struct S { int a[5]; }; __device__ S f(S s, int i) { ++s.a[i]; return s; }"),
                       "_Z1f1Si"));
}

TEST_F(Driver, PtxHasStaticVariablesUnderTheirPlainNames) {
  const std::string ptx = ptx_of("static __constant__ int limit; __global__ void k(int* p) { *p = limit; }");
  EXPECT_TRUE(contains(ptx, "[limit]"));
  EXPECT_FALSE(contains(ptx.substr(0, ptx.find(".file")), "anywarp"));
}

TEST_F(Driver, SaysWhenItLowersTheArchitecture) {
  write("k.cu", "");
  EXPECT_EQ(cc({"-arch=sm_90", "-ptx", "k.cu", "-o", "-"}), 0);
  EXPECT_TRUE(contains(output(), ".target sm_80"));
  EXPECT_EQ(cc({"-arch=sm_90", "-dryrun", "k.cu"}), 0);
  EXPECT_TRUE(contains(output(), "compiling for sm_80"));
  EXPECT_FALSE(fs::exists("a.out"));
}

TEST_F(Driver, ReportsEachDiagnosticOnce) {
  const std::string errors = error_of("\n__global__ void k() { missing(); }");
  EXPECT_TRUE(contains(errors, "k.cu:2:23: error"));
  EXPECT_EQ(errors.find("error:"), errors.rfind("error:"));
}

TEST_F(Driver, RefusesWhatItCannotDoRight) {
  EXPECT_TRUE(contains(error_of("__managed__ int x; int* p = &x;"), "'x' is not a constant"));
  EXPECT_TRUE(contains(error_of("__device__ int f(int); __global__ void k(int* p) { *p = f(1); }"),
                       "uses 'f(int)', which this file does not define"));
  EXPECT_TRUE(contains(error_of("", {"-o", "./k.cu"}), "would overwrite the input"));
}

}  // namespace
}  // namespace anywarp::cc

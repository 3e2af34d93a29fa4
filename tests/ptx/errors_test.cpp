#include <gtest/gtest.h>

#include <random>

#include "compiler/ptx/module_interface.h"
#include "ptx_text.h"

namespace anywarp::test {
namespace {

struct Fault {
  std::string text;
  size_t column;
  std::string reason;
};

void expect_rejected(const std::string& module, int line, const Fault& fault,
                     ErrorKind kind = ErrorKind::InvalidInput) {
  SCOPED_TRACE(fault.text.substr(0, 100));
  const std::optional<Error> error = error_of([&] { ptx::check_module(module); });
  ASSERT_TRUE(error);
  const std::string message = error->what();
  EXPECT_EQ(error->kind(), kind) << message;
  EXPECT_TRUE(message.starts_with(fmt::format("PTX line {}, column {}: ", line, fault.column))) << message;
  EXPECT_NE(message.find(fault.reason), std::string::npos) << message;
}

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

TEST(PtxErrors, Statements) {
  const Fault faults[] = {
      {"frob.u32 r, r;", 1, "unknown instruction 'frob'"},
      {"add.u33 r, r, r;", 4, "no modifier '.u33'"},
      {"add r, r, r;", 1, "not a form of 'add'"},
      {"add.sat.u32 r, r, r;", 1, "not a form of 'add'"},
      {"add.u32.u32 r, r, r;", 1, "not a form of 'add'"},
      {"cvt.s32.f32 r, f;", 1, "not a form of 'cvt'"},
      {"cvt.rn.s32.f32 r, f;", 1, "not a form of 'cvt'"},
      {"add.u32 r, r;", 1, "takes the operands 'd, a, b'"},
      {"add.u32 r, r, r ret;", 17, "expected ';', found 'ret'"},
      {"add.u32 r, r, x;", 15, "'x' is not declared"},
      {"add.u32 r, r, %r32_8;", 15, "'%r32_8' is not declared"},
      {"{ .reg .u32 x; } mov.u32 r, x;", 29, "'x' is not declared"},
      {"add.u32 r, r, f;", 15, "a .f32 register cannot be a .u32 operand"},
      {"add.u32 r, r, a;", 15, "a .u64 register cannot be a .u32 operand"},
      {"ld.global.u64 r, [a];", 15, "a .u32 register cannot be a .u64 operand"},
      {"add.u32 1, r, r;", 9, "must be a register"},
      {"add.u32 r, _, r;", 12, "can only be a destination"},
      {"add.u32 r, !r, r;", 13, "can be negated"},
      {"add.f32 f, f, 1;", 15, "not of type .f32"},
      {"mov.u32 r, 1.5;", 12, "not of type .u32"},
      {"mov.u32 r, 09;", 12, "not a number"},
      {"mov.u64 a, 0x10000000000000000;", 12, "out of range"},
      {"mov.f32 f, 0f3F80;", 12, "8 hexadecimal digits"},
      {"mov.u32 r, 1 / 0;", 14, "division by zero"},
      {"mov.u32 r, %tid.q;", 16, "no component '.q'"},
      {"mov.b32 r, {r, r, r};", 12, "3 parts"},
      {"ld.global.u32 r, a;", 18, "expected an address"},
      {"ld.global.u32 r, [arg];", 19, "'arg' is in .param"},
      {"ld.global.v4.u32 {r, r}, [a];", 18, "4 elements"},
      {"setp.eq.and.u32 p, r, r;", 1, "predicate operand"},
      {"lop3.b32 r, r, r, r, r;", 22, "expected a constant"},
      {"@r ret;", 2, "predicate register"},
      {"bra nowhere;", 5, "unknown label 'nowhere'"},
      {"bra inner; { inner: ret; }", 5, "unknown label 'inner'"},
      {"x: x: ret;", 4, "defined twice"},
      {"brx.idx r, r;", 12, ".branchtargets"},
      {".reg .u32 r;", 11, "declared twice"},
      {".local .u32 x = 1;", 13, "cannot have an initialiser"},
      {"call k;", 6, "expected a .func"},
      {"call two, (r);", 11, "2 parameters, not 1"},
      {".param .b8 x[2]; call two, (x, r);", 29, "smaller than"},
      {"ret; `", 6, "unexpected character '`'"},
      {"ret; \xC3\xA9", 6, "unexpected byte 0xc3"},
      {"/* ret;", 1, "never closed"},
      {".pragma \"x;", 9, "never closed"},
      {repeated("{", 1000) + repeated("}", 1000), 199, "nested"},
      {"mov.u32 r, " + repeated("(", 100000) + ";", 213, "nested"},
      {"mov.u32 r, " + repeated("-", 100000) + ";", 213, "nested"},
  };
  const std::string callee = ".extern .func two(.param .b32 x, .param .b32 y); ";
  for (const Fault& fault : faults) expect_rejected(kernel_with(fault.text, callee), 3, fault);
}

TEST(PtxErrors, Declarations) {
  const Fault faults[] = {
      {"ret;", 1, "expected a directive"},
      {".entry k() { ret;", 12, "never closed"},
      {".entry k() {} .entry k() {}", 22, "defined twice"},
      {".entry k() .fast {}", 12, "found '.fast'"},
      {".entry k(.param .b8 x[40000]) {}", 21, "more than 32764 bytes"},
      {".global x;", 9, "expected a type"},
      {".global .u32 x; .const .u32 x;", 29, "defined twice"},
      {".global .align 3 .u32 x;", 16, "power of two"},
      {".global .u32 x[2] = {1, 2, 3};", 28, "too many values"},
      {".global .u32 x[4294967296][4294967296];", 14, "larger than"},
      {".global .u32 x[-1];", 14, "larger than"},
      {".shared .b8 x[1000000000];", 13, "larger than"},
      {".global .u8 x" + repeated("[1]", 100000) + ";", 13, "too many dimensions"},
      {".global .u64 x = y;", 14, "names 'y'"},
      {".global .u8 x = 0xF0(1);", 17, "one byte"},
      {".global .u32 x", 15, "found the end of the text"},
  };
  for (const Fault& fault : faults) expect_rejected(module_with(fault.text), 2, fault);
}

TEST(PtxErrors, Header) {
  const Fault faults[] = {
      {"", 1, "expected '.version'"},
      {"\x7F"
       "ELF",
       1, "unexpected byte 0x7f"},
      {".version 8 .target sm_80", 10, "such as 8.7"},
      {".version 8.7 .target gfx906", 22, "such as sm_80"},
  };
  for (const Fault& fault : faults) expect_rejected(fault.text, 1, fault);
  const Fault narrow{".version 8.7 .target sm_80 .address_size 32", 42, "32-bit"};
  expect_rejected(narrow.text, 1, narrow, ErrorKind::Unsupported);
}

TEST(PtxErrors, SparseInitialiserIsRefusedBeforeItIsAllocated) {
  const Fault fault{".global .u8 x[2][4000000000] = {{1}, {2}};", 13, "initialiser is over"};
  expect_rejected(module_with(fault.text), 2, fault, ErrorKind::Unsupported);
}

TEST(PtxErrors, LinesAreCountedThroughCommentsAndSkippedBodies) {
  const Fault fault{".func f() { // }\r\n /* }\r\n */ .pragma \"}\"; //\r}\r\n\t?", 2, "found '?'"};
  expect_rejected("\xEF\xBB\xBF" + module_with(fault.text), 6, fault);
}

TEST(PtxErrors, DamagedTextGivesOnlyInputErrors) {
  const std::string original = kernel_with(
      "L: ld.global.v2.u32 {r, _}, [a+8]; setp.lt.and.u32 p|_, r, (1 << 3), !p; @p bra L; mov.u64 a, g[1]; "
      "{ .param .b32 x; call (x), h, (r); } t: .branchtargets L; brx.idx r, t; .loc 1 2 3",
      ".global .u64 g[][2] = {{generic(g) + 8}}; .func (.param .b32 y) h(.reg .b32 x) { ret; } ");
  ptx::check_module(original);
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    std::string text = original;
    text.replace(random() % text.size(), random() % 8, original.substr(random() % text.size(), random() % 8));
    const std::optional<Error> error = error_of([&] { ptx::check_module(text); });
    ASSERT_TRUE(!error || std::string_view(error->what()).starts_with("PTX line ")) << text;
  }
}

}  // namespace
}  // namespace anywarp::test

#include <gtest/gtest.h>

#include "compiler/ptx/link_modules.h"
#include "compiler/ptx/module_interface.h"
#include "support/error.h"

namespace anywarp::ptx {
namespace {

// Links "a" with "b". Returns the checked module, or else the error.
std::string link(const std::string& a, const std::string& b, bool b_is_optional = false) {
  const std::string first = ".version 7.0\n.target sm_70\n.address_size 64\n" + a;
  const std::string second = ".version 8.7\n.target sm_80, debug\n.address_size 64\n" + b;
  try {
    const std::string text = link_modules({{{"a", first}, {"b", second, b_is_optional}}});
    check_module(text);
    return text;
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Link, StrongDefinitionWinsOverWeak) {
  const ModuleInterface module =
      read_module_interface(link(".weak .global .u8 v = 1; .weak .func f() { ret; }",
                                 ".visible .global .u8 v = 2; .weak .func f() { ret; }"));
  EXPECT_EQ(module.isa_version, 87U);
  EXPECT_EQ(module.target_sm, 80U);
  ASSERT_EQ(module.variables.size(), 1U);
  EXPECT_EQ(module.variables[0].initial_bytes, "\2");
}

TEST(Link, PrivateNamesStayApartAndOpcodesStay) {
  const std::string own = ".global .u32 add; .global .u64 p = generic(add);\n";
  const ModuleInterface module = read_module_interface(link(
      own, own + ".entry k() { .reg .u32 r; .reg .pred q; ld.global.u32 r, [add]; @!q add.u32 r, r, 1; }"));
  ASSERT_EQ(module.variables.size(), 4U);
  EXPECT_EQ(module.variables[1].relocations.at(0).symbol, module.variables[0].name);
  EXPECT_EQ(module.variables[3].relocations.at(0).symbol, module.variables[2].name);
}

TEST(Link, RenumbersSourceFiles) {
  const std::string text = link(".file 1 \"a.cu\"\n", ".entry k() {\n.loc 1 5 1\nret; }\n.file 1 \"b.cu\"\n");
  EXPECT_NE(text.find(".loc 2 5 1"), std::string::npos) << text;
  EXPECT_NE(text.find(".file 2 \"b.cu\""), std::string::npos) << text;
}

TEST(Link, LibraryMembersMatterOnlyWhenNeeded) {
  const std::string member = ".extern .func _Z1gv(); .visible .func f() { ret; }";
  EXPECT_TRUE(link("", member, true).starts_with(".version"));
  EXPECT_EQ(link(".extern .func f();", member, true),
            "b: device code uses 'g()', which no linked file defines");
  EXPECT_TRUE(link(".visible .func f() { ret; }", member, true).starts_with(".version"));
  EXPECT_EQ(link(".visible .func f() { ret; }", member), "device code defines 'f' in both a and b");
}

TEST(Link, ListsUndefinedSymbols) {
  EXPECT_EQ(undefined_symbols(".version 8.7 .target sm_80 .extern .func (.param .b32 r) vprintf();"
                              ".extern .func (.param .b8 r[8]) _Z1fi(); .extern .shared .b8 dynamic[];"
                              ".extern .global .b8 table[16];"),
            (std::vector<std::string>{"f(int)", "table"}));
}

}  // namespace
}  // namespace anywarp::ptx

// libexec/anywarp-fortran, which `anywarp fc` runs between flang's tools:
//   prepare FIR OUTPUT | device IR OUTPUT | host IR OUTPUT [PTX ID]
#include <cstdio>
#include <vector>

#include "fortran/lowering/steps.h"
#include "support/error.h"
#include "support/files.h"

int main(int argc, char** argv) try {
  using namespace anywarp;
  const std::vector<std::string> words(argv, argv + argc);
  if (argc == 4 && words[1] == "prepare") {
    write_file(words[3], fortran::prepare(words[2]));
  } else if (argc == 4 && words[1] == "device") {
    fortran::make_device_side(words[2], words[3]);
  } else if ((argc == 4 || argc == 6) && words[1] == "host") {
    fortran::make_host_side(words[2], argc == 6 ? read_file(words[4]) : "", argc == 6 ? words[5] : "",
                            words[3]);
  } else {
    fail(ErrorKind::InvalidInput, "only `anywarp fc` should run this program");
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "anywarp: error: %s\n", error.what());
  return 1;
}

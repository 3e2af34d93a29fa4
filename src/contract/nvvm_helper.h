#pragma once

// The command line of libexec/anywarp-nvvm:
//   ACTION OUTPUT [KIND FILE NAME]... options [OPTION]...
// It writes OUTPUT only if it succeeds, and otherwise says why on standard error.
namespace anywarp::nvvm {

inline constexpr char kVerify[] = "verify";
inline constexpr char kCompile[] = "compile";

inline constexpr char kModule[] = "module";
inline constexpr char kLazyModule[] = "lazy";
inline constexpr char kOptions[] = "options";

enum ExitStatus { kFailed = 1, kBadOption, kBadModule };

}  // namespace anywarp::nvvm

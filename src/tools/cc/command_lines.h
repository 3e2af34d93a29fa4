#pragma once

#include <filesystem>

#include "tools/cc/options.h"

// The command lines that carry out an nvcc command. The compile commands lack their action, input and output.
namespace anywarp::cc {

// The CUDA release whose API the headers follow.
constexpr int kCudaMajorVersion = 13;
constexpr int kCudaMinorVersion = 0;

Arguments& operator+=(Arguments& command, const Arguments& more);
Arguments operator+(Arguments command, const Arguments& more);

// A path as an argument that clang cannot take for an option or a response file.
std::string path_argument(const std::filesystem::path& path);

// For display only: commands never pass through a shell.
std::string quote(const std::string& argument);

// The lines of `nvcc -v` from which build systems learn where the toolkit is.
std::string toolkit_settings();

// YAML, for an editor that uses clangd.
std::string clangd_settings(const Options& options);

Arguments device_compile_command(const Options& options);
Arguments host_compile_command(const Options& options, Language language);
Arguments link_command(const Options& options, const Arguments& objects, const std::filesystem::path& output);

}  // namespace anywarp::cc

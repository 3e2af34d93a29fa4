#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <initializer_list>
#include <string>

#include "harness.h"

// Expects the call to give the code, and to print one line that holds each of the texts.
#define EXPECT_ERROR(call, code, ...) \
  expect_error([&] { return (call); }, code, {__VA_ARGS__}, __FILE__, __LINE__)

// For a launch. The message comes from whichever call first sees the fault.
#define EXPECT_FAULT(launch, ...) EXPECT_ERROR(((launch), cudaDeviceSynchronize()), __VA_ARGS__)

// What `action` writes to standard error.
template <typename Action>
std::string capture_errors(Action action) {
  const int file = memfd_create("stderr", 0);
  const int saved = dup(STDERR_FILENO);
  dup2(file, STDERR_FILENO);
  action();
  dup2(saved, STDERR_FILENO);
  std::string text(lseek(file, 0, SEEK_END), '\0');
  text.resize(pread(file, text.data(), text.size(), 0));
  close(saved);
  close(file);
  return text;
}

template <typename Call, typename Code>
void expect_error(Call call, Code code, std::initializer_list<const char*> texts, const char* file,
                  int line) {
  Code got = {};
  const std::string message = capture_errors([&] { got = call(); });
  expect_value(got, code, "the status", file, line);
  const size_t start = message.find("anywarp: ");
  bool matches = start != std::string::npos && message.find('\n', start) == message.size() - 1;
  for (const char* text : texts) matches &= message.find(text) != std::string::npos;
  if (!matches) report("%s:%d: unexpected message: %s", file, line, message.c_str());
  cudaGetLastError();
}

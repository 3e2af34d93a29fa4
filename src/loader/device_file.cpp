// JAX and many scripts take this file's absence to mean that there is no CUDA device, and never ask the
// driver.
#include <fcntl.h>

#include <cstring>

// <sys/stat.h> would declare what is defined here, in ways that depend on the C library's version.
extern "C" int fstatat(int folder, const char* path, struct stat* status, int flags);

#pragma GCC visibility push(default)
extern "C" {

int status_of(const char* path, struct stat* status) asm("stat");
int status_of(const char* path, struct stat* status) {
  const bool is_device_file = path != nullptr && std::strcmp(path, "/dev/nvidiactl") == 0;
  return fstatat(AT_FDCWD, is_device_file ? "/dev/null" : path, status, 0);
}
int stat64(const char* path, struct stat* status) __attribute__((alias("stat")));

// What programs for glibc before 2.33 call.
int __xstat(int /*version*/, const char* path, struct stat* status) { return status_of(path, status); }
int __xstat64(int version, const char* path, struct stat* status) __attribute__((alias("__xstat")));
}
#pragma GCC visibility pop

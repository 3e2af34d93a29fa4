#include <cstring>

#include "job.h"

namespace job {

void start() {}
void finish() {}
int rank() { return 0; }
int ranks() { return 1; }
int rank_on_host() { return 0; }
void gather(const void* own, void* all, size_t bytes) { std::memcpy(all, own, bytes); }

}  // namespace job

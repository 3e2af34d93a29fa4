#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include "job.h"

namespace job {
namespace {

int own_rank = 0;
int rank_count = 1;
int own_rank_on_host = 0;

}  // namespace

// MPI's default handler ends the job at an error.
void start() {
  int level = 0;
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &own_rank_on_host);
  MPI_Comm_free(&host);
}

void finish() { MPI_Finalize(); }
int rank() { return own_rank; }
int ranks() { return rank_count; }
int rank_on_host() { return own_rank_on_host; }

void gather(const void* own, void* all, size_t bytes) {
  const int count = static_cast<int>(bytes);
  MPI_Allgather(own, count, MPI_BYTE, all, count, MPI_BYTE, MPI_COMM_WORLD);
}

}  // namespace job

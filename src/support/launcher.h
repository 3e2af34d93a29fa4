#pragma once

namespace anywarp {

// What torchrun, mpirun or srun has told this process about its job.
struct JobPlace {
  unsigned local_rank = 0;
  unsigned local_ranks = 1;  // on this host
  bool has_other_hosts = false;
  bool may_be_bound = false;  // the launcher can give each rank some of the cores
};

JobPlace find_job_place();

}  // namespace anywarp

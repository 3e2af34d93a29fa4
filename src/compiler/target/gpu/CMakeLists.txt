add_library(anywarp_gpu_target STATIC
  choose_mode.cpp
  collectives.cpp
  exits.cpp
  kernel.cpp
  launch_record.cpp
  lower_environment.cpp
  merge_barriers.cpp
  nesting.cpp
  operations.cpp
  origins.cpp
  place_memory.cpp
  report_failures.cpp
  resolve_addresses.cpp
  schedule_threads.cpp
  stages.cpp
  structured_builder.cpp
  structurise.cpp
  variables.cpp)
anywarp_embed_bitcode(anywarp_gpu_target gpu_routines_bitcode
  routines/heap.cpp routines/reports.cpp routines/scheduler.cpp)
target_link_libraries(anywarp_gpu_target PUBLIC anywarp_analysis anywarp_contract anywarp_passes PRIVATE anywarp_devlib)

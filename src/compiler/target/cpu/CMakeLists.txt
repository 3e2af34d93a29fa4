add_library(anywarp_cpu_target STATIC
  accesses.cpp
  atomics.cpp
  block_context.cpp
  compile_for_cpu.cpp
  lower_environment.cpp
  machine.cpp
  memory_layout.cpp
  thread_mode.cpp
  vector/control_flow.cpp
  vector/vector_mode.cpp)
target_link_libraries(anywarp_cpu_target PUBLIC anywarp_contract anywarp_ir PRIVATE anywarp_passes)

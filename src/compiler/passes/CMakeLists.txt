add_library(anywarp_passes STATIC
  contract_multiply_adds.cpp
  flush_in_hardware.cpp
  inline_functions.cpp
  pass_runner.cpp
  prepare_kernel.cpp)
target_link_libraries(anywarp_passes PUBLIC anywarp_ir PRIVATE anywarp_devlib)

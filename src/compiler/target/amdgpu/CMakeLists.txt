add_library(anywarp_amd_target STATIC
  code_object.cpp
  compile_for_amd.cpp
  cross_lane.cpp
  directed_rounding.cpp
  lower_memory.cpp
  lower_operations.cpp
  machine.cpp
  matrix_products.cpp
  native_arithmetic.cpp
  private_memory.cpp)
target_link_libraries(anywarp_amd_target PUBLIC anywarp_gpu_target PRIVATE anywarp_link)

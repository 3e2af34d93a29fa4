add_library(anywarp_spirv_target STATIC
  choose_arithmetic.cpp
  compile_for_vulkan.cpp
  emit_arithmetic.cpp
  emit_memory.cpp
  emit_module.cpp
  hide_from_driver.cpp
  legalise_accesses.cpp
  module_builder.cpp
  push_constants.cpp
  value_table.cpp)
target_link_libraries(anywarp_spirv_target PUBLIC anywarp_gpu_target)

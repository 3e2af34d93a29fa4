add_library(anywarp_lower STATIC
  annotate_for_debugger.cpp annotate_for_probes.cpp source_map.cpp
  async.cpp barriers.cpp compare.cpp control.cpp convert.cpp emitter.cpp find_routines.cpp float.cpp float_formats.cpp
  image.cpp integer.cpp lower_function.cpp lower_kernel.cpp matrix_fragments.cpp matrix_memory.cpp matrix_multiply.cpp
  memory.cpp special_registers.cpp surface.cpp texture.cpp video.cpp warp.cpp warp_functions.cpp)
target_link_libraries(anywarp_lower PUBLIC anywarp_ir anywarp_ptx PRIVATE anywarp_debug_info anywarp_probes)

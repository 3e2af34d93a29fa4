add_library(anywarp_lower STATIC
  compare.cpp control.cpp convert.cpp emitter.cpp find_routines.cpp float.cpp float_formats.cpp integer.cpp
  lower_function.cpp lower_kernel.cpp memory.cpp special_registers.cpp warp.cpp)
target_sources(anywarp_lower PRIVATE image.cpp surface.cpp texture.cpp)
target_link_libraries(anywarp_lower PUBLIC anywarp_ir anywarp_ptx)

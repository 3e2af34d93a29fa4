add_library(anywarp_compile STATIC compile_kernel.cpp)
target_link_libraries(anywarp_compile PUBLIC anywarp_cpu_target PRIVATE anywarp_lower anywarp_passes)

add_executable(anywarp-compiler main.cpp)
target_link_libraries(anywarp-compiler PRIVATE anywarp_compile)
set_target_properties(anywarp-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_LIBEXEC_DIR})
add_dependencies(anywarp_toolchain anywarp-compiler)

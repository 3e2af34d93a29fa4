add_executable(compile-kernel EXCLUDE_FROM_ALL compile_kernel.cpp)
target_link_libraries(compile-kernel PRIVATE anywarp_compile)
add_dependencies(anywarp_tests compile-kernel)

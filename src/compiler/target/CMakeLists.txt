add_library(anywarp_link STATIC link.cpp)
target_link_libraries(anywarp_link PRIVATE anywarp_ir anywarp::lld)

add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(spirv)
add_subdirectory(amdgpu)

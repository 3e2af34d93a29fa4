# Bad input and failing kernels: each must give CUDA's code and a message that names the cause.

set(flags_of_blas -lcublas -lcublasLt)
set(flags_of_libraries -lcudnn -lcufft -lcurand -lcusolver -lcusparse)
set(flags_of_children -rdc=true)
foreach(name arguments blas children deadlock faults libraries modules process textures)
  anywarp_cuda_program(errors_${name} ${name}.cu
    FLAGS ${flags_of_${name}} -std=c++17 -arch=compute_80 -I${PROJECT_SOURCE_DIR}/tests/conformance -lcuda)
  add_dependencies(anywarp_tests build_errors_${name})
endforeach()

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/errors_)
foreach(name arguments blas children faults libraries modules process textures)
  anywarp_cuda_test(errors.${name} COMMAND ${prefix}${name})
endforeach()
anywarp_cuda_test(errors.faults.threads DEBUG threads COMMAND ${prefix}faults)
anywarp_cuda_test(errors.deadlock DEBUG threads COMMAND ${prefix}deadlock)
anywarp_vulkan_test(vulkan.errors.libraries COMMAND ${prefix}libraries)

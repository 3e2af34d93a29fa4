set(embed ${PROJECT_SOURCE_DIR}/src/compiler/devlib/Embed.cmake)
add_custom_command(
  OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/page.html -DOUTPUT=page.cpp -DNAME=bench_page -P ${embed}
  DEPENDS page.html ${embed}
  VERBATIM)
add_library(anywarp_bench_command STATIC
  bench_command.cpp efficiency.cpp files.cpp measuring.cpp page.cpp power.cpp table.cpp)
target_link_libraries(anywarp_bench_command PRIVATE anywarp_devices anywarp_program nlohmann_json::nlohmann_json)
anywarp_unoptimised(files.cpp)

# Users build these for NVIDIA's stack, or for another MPI.
install(DIRECTORY measure/ DESTINATION share/anywarp/measure)

foreach(name all_reduce linpack main peaks products)
  anywarp_cuda_program(measure_${name}.o measure/${name}.cu FLAGS -c -O2 -std=c++17 -arch=compute_80 -no-lineinfo -Xcompiler -fPIE)
  list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/measure_${name}.o)
  list(APPEND object_targets build_measure_${name}.o)
endforeach()

function(anywarp_measuring_program name job)
  add_executable(${name} ${job} ${objects})
  add_dependencies(${name} ${object_targets})
  target_link_libraries(${name} PRIVATE anywarp_cublas anywarp_cudart anywarp_cusolver anywarp_nccl ${ARGN})
  target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_LIBEXEC_DIR}
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $ORIGIN/../lib)
endfunction()

anywarp_measuring_program(anywarp-measure measure/job_alone.cpp)
find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  anywarp_measuring_program(anywarp-measure-mpi measure/job_mpi.cpp MPI::MPI_C)
else()
  message(STATUS "MPI is missing, so `anywarp bench` will measure one rank only")
endif()

# CUDA Fortran, if flang and MLIR's headers are installed. `anywarp fc` is in tools/fc.
find_program(ANYWARP_FLANG flang PATHS ${ANYWARP_LLVM_bindir} NO_DEFAULT_PATH)
find_library(ANYWARP_LIBMLIR NAMES MLIR libMLIR.so.22.1 PATHS ${ANYWARP_LLVM_libdir} NO_DEFAULT_PATH)
find_file(ANYWARP_MLIR_HEADER mlir/IR/Builders.h PATHS ${ANYWARP_LLVM_includedir} NO_DEFAULT_PATH)
# flang cannot instrument a program, which the sanitizers' libraries need.
if(ANYWARP_SANITIZE OR NOT ANYWARP_FLANG OR NOT ANYWARP_LIBMLIR OR NOT ANYWARP_MLIR_HEADER)
  message(STATUS "flang or MLIR is missing, so `anywarp fc` will only say what to install")
  return()
endif()

# They do too little to be worth optimising. Each half parses its heavy headers once.
function(anywarp_fortran_steps name header)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE anywarp_support anywarp::llvm)
  target_compile_options(${name} PRIVATE -O0 -g0 -fno-rtti)
  target_precompile_headers(${name} PRIVATE ${header})
endfunction()
anywarp_fortran_steps(anywarp_fortran_fir "<mlir/IR/Builders.h>;<mlir/IR/BuiltinOps.h>"
  lowering/fir.cpp lowering/loop_variables.cpp lowering/outline_loops.cpp lowering/prepare.cpp)
anywarp_fortran_steps(anywarp_fortran_ir "<llvm/IR/IRBuilder.h>;<llvm/IR/Module.h>"
  lowering/device_side.cpp lowering/host_side.cpp lowering/marked_module.cpp lowering/prints.cpp)
add_executable(anywarp-fortran lowering/main.cpp)
target_link_libraries(anywarp-fortran PRIVATE anywarp_fortran_fir anywarp_fortran_ir anywarp_support ${ANYWARP_LIBMLIR} anywarp::llvm)
set_target_properties(anywarp-fortran PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_LIBEXEC_DIR})

set(folder ${ANYWARP_LIB_DIR}/anywarp/fortran)
file(MAKE_DIRECTORY ${folder})
add_custom_command(
  OUTPUT ${folder}/device_library.bc
  COMMAND ${ANYWARP_LLVM_bindir}/clang++ -std=c++20 -O2 -Xclang -disable-llvm-passes -fno-exceptions -fno-math-errno -fno-builtin
          -fcx-limited-range -fno-stack-protector -Wall -Werror -I${PROJECT_SOURCE_DIR}/src -emit-llvm -c
          ${CMAKE_CURRENT_SOURCE_DIR}/runtime/device_library.cpp -o ${folder}/device_library.bc
  DEPENDS runtime/device_library.cpp runtime/descriptor.h runtime/whole_array.h
  VERBATIM)

add_library(anywarp_module_folder MODULE modules/module_folder.cpp)
set_target_properties(anywarp_module_folder PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder}/bin)
set(module_folder ${folder}/include/flang)
file(MAKE_DIRECTORY ${module_folder})
file(GLOB flangs_modules RELATIVE ${ANYWARP_LLVM_includedir}/flang ${ANYWARP_LLVM_includedir}/flang/*.mod)
list(REMOVE_ITEM flangs_modules cooperative_groups.mod cudadevice.mod)
foreach(name IN LISTS flangs_modules)
  configure_file(${ANYWARP_LLVM_includedir}/flang/${name} ${module_folder}/${name} COPYONLY)
endforeach()

# The modules hold no kernels, so flang compiles them by itself.
set(modules ${CMAKE_CURRENT_SOURCE_DIR}/modules)
set(flang ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=${folder}/bin LD_PRELOAD=libanywarp_module_folder.so
  ${ANYWARP_FLANG} -fc1 -w -O1 -mrelocation-model pic -pic-level 2 -I.)
add_custom_command(
  OUTPUT cudafor.o cublas.o
  COMMAND ${CMAKE_COMMAND} -DHEADERS=${PROJECT_SOURCE_DIR}/include -DFLANGS=${ANYWARP_LLVM_includedir}/flang
          -P ${modules}/WriteParts.cmake
  COMMAND ${ANYWARP_FLANG} -fc1 -w -fsyntax-only -module-dir ${module_folder} cudadevice.cuf
  COMMAND ${flang} -fsyntax-only cooperative_groups.cuf
  COMMAND ${CMAKE_COMMAND} -E rename cooperative_groups.mod ${module_folder}/cooperative_groups.mod
  COMMAND ${flang} -emit-obj ${modules}/cudafor.cuf -o cudafor.o
  COMMAND ${CMAKE_COMMAND} -E rename cudafor.mod ${module_folder}/cudafor.mod
  COMMAND ${flang} -emit-obj ${modules}/cublas.cuf -o cublas.o
  COMMAND ${CMAKE_COMMAND} -E rename cublas.mod ${module_folder}/cublas.mod
  COMMAND ${CMAKE_COMMAND} -E rename cublas_v2.mod ${module_folder}/cublas_v2.mod
  DEPENDS anywarp_module_folder modules/WriteParts.cmake modules/cudafor.cuf modules/cublas.cuf
          ${PROJECT_SOURCE_DIR}/include/driver_types.h
  VERBATIM)

add_library(anywarp_fortran STATIC
  runtime/copies.cpp runtime/cudafor.cpp runtime/launches.cpp runtime/statements.cpp runtime/variables.cpp
  cublas.o cudafor.o ${folder}/device_library.bc)
target_include_directories(anywarp_fortran PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
set_target_properties(anywarp_fortran PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${folder})

add_custom_target(anywarp_fortran_toolchain)
add_dependencies(anywarp_fortran_toolchain anywarp-fortran anywarp_fortran anywarp-nvvm anywarp_libdevice anywarp_toolchain)

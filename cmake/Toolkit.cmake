# Adds what build systems expect of a CUDA toolkit to the prefix.
file(MAKE_DIRECTORY ${ANYWARP_LIB_DIR}/stubs)
file(CREATE_LINK anywarp ${ANYWARP_BIN_DIR}/nvcc SYMBOLIC)
file(CREATE_LINK anywarp ${ANYWARP_BIN_DIR}/ptxas SYMBOLIC)
file(CREATE_LINK lib ${PROJECT_BINARY_DIR}/lib64 SYMBOLIC)
install(CODE [[
  if(NOT EXISTS "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib64")
    file(MAKE_DIRECTORY "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
    file(CREATE_LINK lib "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib64" SYMBOLIC)
  endif()]])

# A program that links cudart_static gets no search path, and must start without one. So that library is a
# linker script for this copy of libcudart. The copy has no SONAME, which makes linkers record its whole path.
add_library(anywarp_cudart_by_path SHARED $<TARGET_OBJECTS:anywarp_cudart>)
target_link_libraries(anywarp_cudart_by_path PRIVATE $<TARGET_PROPERTY:anywarp_cudart,LINK_LIBRARIES>)
target_link_options(anywarp_cudart_by_path PRIVATE $<TARGET_PROPERTY:anywarp_cudart,LINK_OPTIONS>)
# NVTX's headers open this library by name, which finds it once it is loaded.
target_link_libraries(anywarp_cudart_by_path PRIVATE anywarp_nvToolsExt)
set_target_properties(anywarp_cudart_by_path PROPERTIES
  OUTPUT_NAME cudart_by_path
  NO_SONAME ON
  LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${ANYWARP_LIB_DIR}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN)
add_dependencies(anywarp_toolchain anywarp_cudart_by_path)

function(anywarp_library_file name content)
  file(CONFIGURE OUTPUT ${ANYWARP_LIB_DIR}/${name} CONTENT "${content}\n")
endfunction()

anywarp_library_file(libcudart_static.a "INPUT(libcudart_by_path.so)")
anywarp_library_file(libcudadevrt.a "!<arch>")

# CMake links the runtime from this folder, also without a search path.
anywarp_library_file(stubs/libcudart_static.a "INPUT(../libcudart_by_path.so)")
anywarp_library_file(stubs/libcudart.so "INPUT(../libcudart_by_path.so)")
anywarp_library_file(stubs/libcudadevrt.a "!<arch>")
file(CREATE_LINK ../libcuda.so.1 ${ANYWARP_LIB_DIR}/stubs/libcuda.so SYMBOLIC)

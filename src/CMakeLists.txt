add_subdirectory(support)
add_subdirectory(contract)
add_subdirectory(compiler)
add_subdirectory(runtime)
add_subdirectory(api)
add_subdirectory(loader)
foreach(folder library blas lapack cudnn cufft curand cusolver cusparse)
  add_subdirectory(api/${folder})
endforeach()
add_subdirectory(mathlib)
add_subdirectory(tools)
add_subdirectory(nvrtc)

file(GLOB_RECURSE layered_sources CONFIGURE_DEPENDS *.h *.cpp)
add_custom_command(
  OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/Layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${layered_sources} ${PROJECT_SOURCE_DIR}/cmake/Layers.cmake
  COMMENT "Checking what each part includes"
  VERBATIM)
add_custom_target(anywarp_layers ALL DEPENDS layers.checked)

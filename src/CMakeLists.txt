add_subdirectory(support)
add_subdirectory(contract)
add_subdirectory(compiler)
add_subdirectory(runtime)
add_subdirectory(api)
add_subdirectory(loader)
set(libraries library blas lapack cudnn cufft curand cusolver cusparse cupti nccl nvjitlink nvvm)
list(TRANSFORM libraries PREPEND api/)
foreach(folder IN LISTS libraries)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(mathlib)
add_subdirectory(fortran)
add_subdirectory(tools)
add_subdirectory(nvrtc)
anywarp_share_precompiled_headers(contract compiler/ptx runtime api ${libraries} tools nvrtc)

file(GLOB_RECURSE layered_sources CONFIGURE_DEPENDS *.h *.cpp)
add_custom_command(
  OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/Layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${layered_sources} ${PROJECT_SOURCE_DIR}/cmake/Layers.cmake
  COMMENT "Checking what each part includes"
  VERBATIM)
add_custom_target(anywarp_layers ALL DEPENDS layers.checked)

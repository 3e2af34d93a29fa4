add_library(anywarp_api_common STATIC common/entry.cpp common/error_table.cpp)
target_include_directories(anywarp_api_common PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(anywarp_api_common PUBLIC ANYWARP_NO_LEGACY_OVERLOADS)
target_link_libraries(anywarp_api_common PUBLIC anywarp_support)

# anywarp_api_library(NAME VERSION FOLDER FILE...)
# Builds the target anywarp_NAME as libNAME.so.VERSION, which exports what FOLDER/exports.map lists and no more.
# It has its own C++ library, and stays loaded after dlclose because its threads and signal handlers do.
function(anywarp_api_library name version folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  configure_file(${folder}/exports.map ${exports} @ONLY)
  add_library(anywarp_${name} SHARED ${sources})
  target_link_libraries(anywarp_${name} PRIVATE anywarp_api_common)
  target_include_directories(anywarp_${name} INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_link_options(anywarp_${name} PRIVATE ${ANYWARP_SELF_CONTAINED}
    LINKER:--version-script=${exports},--gc-sections,-Bsymbolic,-z,nodelete,--disable-new-dtags)
  set_target_properties(anywarp_${name} PROPERTIES
    OUTPUT_NAME ${name}
    SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY ${ANYWARP_LIB_DIR}
    LINK_DEPENDS ${exports}
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $ORIGIN)
  add_dependencies(anywarp_toolchain anywarp_${name})
endfunction()

# anywarp_cuda12_library(NAME VERSION FOLDER FILE...)
# The same for the target anywarp_NAME12 and CUDA 12's soname. New programs link CUDA 13, which keeps libNAME.so.
function(anywarp_cuda12_library name version folder)
  anywarp_api_library(${name}12 ${version} ${folder} ${ARGN})
  set_target_properties(anywarp_${name}12 PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${version} LINKER_LANGUAGE CXX)
  set_property(TARGET anywarp_${name}12 PROPERTY SOVERSION)
endfunction()

anywarp_api_library(cuda 1 driver
  allocation.cpp arrays.cpp capture.cpp contexts.cpp copies.cpp copies_3d.cpp describe_image.cpp device_runtime.cpp
  cuda12_forms.cpp devices.cpp events.cpp
  exports.cpp fills.cpp functions.cpp graph_execution.cpp graph_nodes.cpp graphs.cpp
  interprocess.cpp launches.cpp libraries.cpp
  library.cpp linking.cpp loading.cpp managed.cpp modules.cpp pointers.cpp pools.cpp stream_values.cpp streams.cpp
  texture_references.cpp textures.cpp user_objects.cpp virtual_memory.cpp)
target_link_libraries(anywarp_cuda PRIVATE anywarp_runtime)

anywarp_api_library(cudart 13 cudart
  allocation.cpp arrays.cpp copies.cpp copies_3d.cpp device_properties.cpp devices.cpp errors.cpp events.cpp
  exports.cpp functions.cpp graph_nodes.cpp graphs.cpp interprocess.cpp launches.cpp library.cpp pointers.cpp registration.cpp
  registry.cpp resources.cpp streams.cpp symbols.cpp textures.cpp)
target_link_libraries(anywarp_cudart PRIVATE anywarp_cuda)

anywarp_cuda12_library(cudart 12 cudart12 device_properties.cpp exports.cpp)
target_sources(anywarp_cudart12 PRIVATE "$<FILTER:$<TARGET_OBJECTS:anywarp_cudart>,EXCLUDE,/exports[.]cpp[.]o$>")
target_link_libraries(anywarp_cudart12 PRIVATE anywarp_cuda)

anywarp_api_library(nvToolsExt 1 nvtx annotations.cpp exports.cpp)

anywarp_api_library(nvidia-ml 1 nvml devices.cpp exports.cpp library.cpp)
target_link_libraries(anywarp_nvidia-ml PRIVATE anywarp_cuda)
add_executable(anywarp-device-query nvml/device_query.cpp)
target_include_directories(anywarp-device-query PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(anywarp-device-query PRIVATE anywarp_cuda)
target_link_options(anywarp-device-query PRIVATE LINKER:--disable-new-dtags)
set_target_properties(anywarp-device-query PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_LIBEXEC_DIR}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN/../lib)
add_dependencies(anywarp_nvidia-ml anywarp-device-query)

add_library(anywarp_static_runtime STATIC static_runtime.cpp)
target_include_directories(anywarp_static_runtime PUBLIC ${PROJECT_SOURCE_DIR}/src)

# lib/anywarp/loader.so, which `anywarp run` preloads. It runs before any library but libc is initialised,
# so it has no sanitizer and no C++ library.
add_library(anywarp_loader MODULE device_file.cpp redirect_dlopen.cpp route_static_runtime.cpp static_runtime.cpp)
target_include_directories(anywarp_loader PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(anywarp_loader PRIVATE -fno-sanitize=all -fno-exceptions)
target_link_libraries(anywarp_loader PRIVATE ${CMAKE_DL_LIBS})
target_link_options(anywarp_loader PRIVATE -fno-sanitize=all -static-libstdc++
  LINKER:--exclude-libs,ALL,--as-needed,--gc-sections,--no-undefined)
set_target_properties(anywarp_loader PROPERTIES
  OUTPUT_NAME loader
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${ANYWARP_LIB_DIR}/anywarp
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN/..)
add_dependencies(anywarp_toolchain anywarp_loader)

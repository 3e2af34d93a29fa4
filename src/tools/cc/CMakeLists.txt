add_library(anywarp_cc STATIC
  architecture.cpp build.cpp cc_command.cpp command_lines.cpp device_link.cpp fatbin.cpp nvidia_toolkit.cpp
  option_table.cpp options.cpp ptxas_command.cpp rewrites.cpp source_repair.cpp)
target_link_libraries(anywarp_cc PUBLIC anywarp_support PRIVATE anywarp_ptx)

# clang loads this, so it can have no sanitizer. It does too little to be worth optimising.
add_library(anywarp_cc_plugin MODULE plugin/managed_variables.cpp plugin/plugin.cpp plugin/source_lines.cpp)
target_include_directories(anywarp_cc_plugin PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(anywarp_cc_plugin PRIVATE anywarp::llvm)
target_compile_options(anywarp_cc_plugin PRIVATE -O0 -g0 -fno-sanitize=all)
target_link_options(anywarp_cc_plugin PRIVATE -fno-sanitize=all)
set_target_properties(anywarp_cc_plugin PROPERTIES
  OUTPUT_NAME cc_plugin
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${ANYWARP_LIB_DIR}/anywarp
  BUILD_WITH_INSTALL_RPATH ON)
add_dependencies(anywarp_toolchain anywarp_cc_plugin)

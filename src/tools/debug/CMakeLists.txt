add_library(anywarp_debug STATIC debug_command.cpp)
target_link_libraries(anywarp_debug PRIVATE anywarp_program)

configure_file(gdb_extension.py ${PROJECT_BINARY_DIR}/share/anywarp/gdb_extension.py COPYONLY)
file(CREATE_LINK anywarp ${ANYWARP_BIN_DIR}/anywarp-gdb SYMBOLIC)

# Never loaded: gdb reads only its debug information.
add_library(anywarp_gdb_symbols MODULE built_in_variables.cpp)
target_compile_options(anywarp_gdb_symbols PRIVATE -g -ffile-prefix-map=${PROJECT_SOURCE_DIR}=. -fno-sanitize=all)
target_link_options(anywarp_gdb_symbols PRIVATE -nostdlib -fno-sanitize=all)
set_target_properties(anywarp_gdb_symbols PROPERTIES
  OUTPUT_NAME gdb_symbols
  PREFIX ""
  SUFFIX .debug
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/share/anywarp)
add_dependencies(anywarp_toolchain anywarp_gdb_symbols)

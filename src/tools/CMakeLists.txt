add_library(anywarp_program STATIC program.cpp source_files.cpp)
target_link_libraries(anywarp_program PUBLIC anywarp_support PRIVATE anywarp_devices)

add_subdirectory(bench)
add_subdirectory(cc)
add_subdirectory(check)
add_subdirectory(coverage)
add_subdirectory(debug)
add_subdirectory(fc)
add_subdirectory(inspect)
add_subdirectory(profile)
add_subdirectory(smi)

add_executable(anywarp main.cpp devices_command.cpp)
target_link_libraries(anywarp
  PRIVATE anywarp_bench_command anywarp_cc anywarp_check anywarp_debug anywarp_devices anywarp_fc anywarp_inspect
          anywarp_profile anywarp_program CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(anywarp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_BIN_DIR})
anywarp_unoptimised(main.cpp)
add_dependencies(anywarp_toolchain anywarp)

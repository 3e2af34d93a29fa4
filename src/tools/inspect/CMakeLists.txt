# By itself, so that its fuzzer builds quickly.
add_library(anywarp_host_files STATIC elf_file.cpp find_images.cpp)
target_link_libraries(anywarp_host_files PUBLIC anywarp_fatbin anywarp_static_runtime PRIVATE anywarp_ptx)

add_library(anywarp_destinations STATIC destination.cpp radv.cpp)
target_link_libraries(anywarp_destinations PUBLIC anywarp_runtime)

add_library(anywarp_inspect STATIC
  dependencies.cpp device_needs.cpp host_needs.cpp inspect_command.cpp inspect_module.cpp precompile_command.cpp
  progress_bar.cpp report.cpp subject.cpp workbench.cpp)
target_link_libraries(anywarp_inspect PRIVATE anywarp_destinations anywarp_host_files nlohmann_json::nlohmann_json)
# Optimising the JSON library takes longer than all the printing that it will ever do.
anywarp_unoptimised(report.cpp)

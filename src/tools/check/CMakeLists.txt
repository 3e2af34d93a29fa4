add_library(anywarp_check STATIC check_command.cpp host_lines.cpp report.cpp suppressions.cpp)
target_link_libraries(anywarp_check PRIVATE anywarp_contract anywarp_program nlohmann_json::nlohmann_json)
anywarp_unoptimised(report.cpp)

add_library(anywarp_cc STATIC
  architecture.cpp build.cpp cc_command.cpp command_lines.cpp device_symbols.cpp fatbin.cpp launch_brackets.cpp
  nvidia_paths.cpp option_table.cpp options.cpp)
target_link_libraries(anywarp_cc PUBLIC anywarp_support)

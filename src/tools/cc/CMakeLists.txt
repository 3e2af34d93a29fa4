add_library(anywarp_cc STATIC
  architecture.cpp build.cpp cc_command.cpp command_lines.cpp device_symbols.cpp fatbin.cpp nvidia_toolkit.cpp
  option_table.cpp options.cpp rewrites.cpp source_repair.cpp)
target_link_libraries(anywarp_cc PUBLIC anywarp_support)

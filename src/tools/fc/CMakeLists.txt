add_library(anywarp_fc STATIC compile.cpp fc_command.cpp options.cpp)
target_link_libraries(anywarp_fc PRIVATE anywarp_cc anywarp_ptx)

add_library(anywarp_cc STATIC cc_command.cpp)
target_link_libraries(anywarp_cc PUBLIC anywarp_support)

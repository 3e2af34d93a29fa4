anywarp_api_library(nvrtc 13 . exports.cpp program.cpp)
target_link_libraries(anywarp_nvrtc PRIVATE anywarp_cc)

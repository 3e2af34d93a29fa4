anywarp_api_library(nvrtc 13 . exports.cpp program.cpp)
target_link_libraries(anywarp_nvrtc PRIVATE anywarp_cc)

anywarp_cuda12_library(nvrtc 12 cuda12)
target_sources(anywarp_nvrtc12 PRIVATE $<TARGET_OBJECTS:anywarp_nvrtc>)
target_link_libraries(anywarp_nvrtc12 PRIVATE anywarp_cc)

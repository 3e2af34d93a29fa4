# What the compiler and the runtime agree on. Neither includes the other's headers.
add_library(anywarp_contract STATIC amd_target.cpp compile_protocol.cpp findings.cpp)
target_link_libraries(anywarp_contract PUBLIC anywarp_support PRIVATE nlohmann_json::nlohmann_json)

add_library(anywarp_support STATIC
  debug_options.cpp files.cpp format.cpp journal.cpp launcher.cpp prefix.cpp process.cpp rocm.cpp tool_settings.cpp trace.cpp)
target_include_directories(anywarp_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(anywarp_support SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(anywarp_support PUBLIC ${CMAKE_DL_LIBS})
target_compile_definitions(anywarp_support
  PUBLIC ANYWARP_VERSION="${PROJECT_VERSION}"
  PRIVATE ANYWARP_LLVM_BIN_DIR="${ANYWARP_LLVM_bindir}")

# The other libraries share these; see cmake/PrecompiledHeaders.cmake.
target_precompile_headers(anywarp_support PRIVATE
  <algorithm> <array> <atomic> <bit> <chrono> <cmath> <complex> <condition_variable> <deque> <filesystem> <functional>
  <future> <map> <memory> <mutex> <numeric> <optional> <ranges> <set> <shared_mutex> <span> <sstream> <string> <thread>
  <unordered_map> <unordered_set> <variant> <vector> <fmt/core.h>)

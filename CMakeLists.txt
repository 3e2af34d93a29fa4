cmake_minimum_required(VERSION 3.25)
project(anywarp VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(ANYWARP_WERROR "Treat compiler warnings as errors" OFF)
option(ANYWARP_TESTS "Build the tests" ON)

add_compile_options(-Wall -Wextra $<$<BOOL:${ANYWARP_WERROR}>:-Werror>)

include(cmake/Dependencies.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Prefix.cmake)
include(cmake/Install.cmake)
include(cmake/CudaPrograms.cmake)
enable_testing()

add_subdirectory(src)
add_subdirectory(examples)
add_subdirectory(bench)
if(ANYWARP_TESTS)
  add_subdirectory(tests)
endif()

# Debian 12 has pocketfft only as a part of Pythran.
find_file(ANYWARP_POCKETFFT NAMES pocketfft_hdronly.h pocketfft.hpp
  PATHS /usr/lib/python3/dist-packages/pythran/pythonic/numpy/fft REQUIRED)
cmake_path(GET ANYWARP_POCKETFFT PARENT_PATH folder)
cmake_path(GET ANYWARP_POCKETFFT FILENAME header)
add_library(anywarp_pocketfft_header INTERFACE)
target_include_directories(anywarp_pocketfft_header SYSTEM INTERFACE ${folder})
target_compile_definitions(anywarp_pocketfft_header INTERFACE ANYWARP_POCKETFFT=<${header}>)

# It chooses its vectors when it is compiled.
anywarp_provider(pocketfft pocketfft.cpp)
target_link_libraries(anywarp_pocketfft PRIVATE anywarp_pocketfft_header)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  anywarp_provider(pocketfft_avx2 pocketfft.cpp)
  target_link_libraries(anywarp_pocketfft_avx2 PRIVATE anywarp_pocketfft_header)
  target_compile_options(anywarp_pocketfft_avx2 PRIVATE -mavx2 -mfma)
endif()

anywarp_library_kernels(cufft kernels.cu)
anywarp_math_library(cufft SONAME 12 EARLIER_SONAME 11 LINK anywarp_cufft_kernels
  SOURCES exports.cpp host_transform.cpp kernel_transform.cpp plans.cpp)

anywarp_math_library(cupti SONAME 13 EARLIER_SONAME 12 SOURCES buffers.cpp exports.cpp profiler.cpp records.cpp)

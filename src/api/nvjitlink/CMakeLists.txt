anywarp_math_library(nvJitLink SONAME 13 EARLIER_SONAME 12 PREFIX *nvJitLink LINK anywarp_fatbin SOURCES exports.cpp)

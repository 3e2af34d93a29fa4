anywarp_math_library(nvvm SONAME 4 SOURCES exports.cpp)
add_dependencies(anywarp_nvvm anywarp-nvvm anywarp_libdevice)

anywarp_math_library(cusolver SONAME 12 EARLIER_SONAME 11 LINK anywarp_lapack
  SOURCES eigen.cpp exports.cpp host_work.cpp linear.cpp orthogonal.cpp singular.cpp)

add_library(anywarp_ir STATIC intrinsics.cpp thread_ir.cpp)
target_link_libraries(anywarp_ir PUBLIC anywarp_support anywarp::llvm)

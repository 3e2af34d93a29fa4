add_library(anywarp_ir STATIC editing.cpp intrinsics.cpp matrix_product.cpp thread_ir.cpp)
target_link_libraries(anywarp_ir PUBLIC anywarp_support anywarp::llvm)

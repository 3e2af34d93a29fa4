# It does too little itself to be worth optimising.
add_executable(anywarp-nvvm main.cpp upgrade_dialect.cpp)
target_link_libraries(anywarp-nvvm PRIVATE anywarp_support anywarp::llvm)
target_compile_options(anywarp-nvvm PRIVATE -O0 -g0)
set_target_properties(anywarp-nvvm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_LIBEXEC_DIR})

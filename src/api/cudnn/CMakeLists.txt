# Without oneDNN, the CPU computes convolutions as the other devices do.
find_library(ANYWARP_ONEDNN dnnl)
find_path(ANYWARP_ONEDNN_INCLUDE dnnl.hpp)
if(ANYWARP_ONEDNN AND ANYWARP_ONEDNN_INCLUDE)
  anywarp_provider(onednn onednn.cpp)
  target_include_directories(anywarp_onednn SYSTEM PRIVATE ${ANYWARP_ONEDNN_INCLUDE})
  target_link_libraries(anywarp_onednn PRIVATE ${ANYWARP_ONEDNN} ${CMAKE_DL_LIBS})
endif()

anywarp_library_kernels(cudnn kernels/kernels.cu)
anywarp_math_library(cudnn SONAME 9 LINK anywarp_blas anywarp_cudnn_kernels
  SOURCES batch_norm.cpp convolution.cpp convolution_api.cpp ctc.cpp descriptors.cpp dropout.cpp elementwise.cpp exports.cpp
          graph.cpp graph_nodes.cpp host_convolution.cpp pointwise.cpp pooling.cpp rnn.cpp rnn_passes.cpp softmax.cpp
          spatial_transformer.cpp tensor.cpp)

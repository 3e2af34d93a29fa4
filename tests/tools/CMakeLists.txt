set(here ${CMAKE_CURRENT_SOURCE_DIR})
anywarp_cuda_test(tools.install COMMAND ${here}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})

set(script ${CMAKE_CURRENT_SOURCE_DIR}/debug_test.sh ${ANYWARP_BIN_DIR}/anywarp)
anywarp_cuda_test(debug.sessions COMMAND ${script})
anywarp_cuda_test(debug.nvcc COMMAND ${script} ${ANYWARP_NVCC})

add_executable(cc_tests EXCLUDE_FROM_ALL driver_test.cpp link_test.cpp parsing_test.cpp)
target_link_libraries(cc_tests PRIVATE anywarp_cc anywarp_ptx GTest::gtest_main)
target_compile_options(cc_tests PRIVATE -O0)
target_compile_definitions(cc_tests PRIVATE ANYWARP_COMMAND="${ANYWARP_BIN_DIR}/anywarp")
add_dependencies(cc_tests anywarp_toolchain)
add_dependencies(anywarp_tests cc_tests)
gtest_discover_tests(cc_tests TEST_PREFIX cc. DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT ${ANYWARP_TEST_CACHE})

foreach(name language managed nvjitlink nvrtc nvvm repaired)
  anywarp_cuda_program(cc_${name} ${name}.cu FLAGS -I${PROJECT_SOURCE_DIR}/tests/conformance -Werror all-warnings -O1
                       -lcuda -lnvJitLink -lnvrtc -lnvvm)
  add_dependencies(anywarp_tests build_cc_${name})
  anywarp_cuda_test(cc.${name} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/cc_${name})
endforeach()

function(anywarp_build_system_test name tool folder)
  anywarp_cuda_test(cc.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_system_test.sh ${PROJECT_BINARY_DIR} ${tool}
                    ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endfunction()

anywarp_build_system_test(makefile make project)
anywarp_build_system_test(cmake_language cmake project)
anywarp_build_system_test(cmake_find_package cmake host_project)

anywarp_cuda_test(cc.ptxas COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ptxas_test.sh ${PROJECT_BINARY_DIR})

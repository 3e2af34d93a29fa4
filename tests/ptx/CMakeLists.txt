add_executable(ptx_tests EXCLUDE_FROM_ALL errors_test.cpp interface_test.cpp lowering_test.cpp)
target_link_libraries(ptx_tests PRIVATE anywarp_lower anywarp_devlib GTest::gtest_main)
add_dependencies(anywarp_tests ptx_tests)
add_test(NAME ptx COMMAND ptx_tests)

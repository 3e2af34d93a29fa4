add_subdirectory(ptx)
add_subdirectory(ir)
add_subdirectory(devlib)
add_subdirectory(lower)

# The build tree is laid out as an install prefix, so that every part finds the others the same way in both.
set(ANYWARP_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ANYWARP_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(ANYWARP_LIBEXEC_DIR ${PROJECT_BINARY_DIR}/libexec)
file(MAKE_DIRECTORY ${ANYWARP_BIN_DIR} ${ANYWARP_LIB_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

# Everything that `anywarp cc` needs to build a program. Each part adds itself with add_dependencies.
add_custom_target(anywarp_toolchain)

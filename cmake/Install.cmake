# The build tree is already laid out as a prefix, and no file in it names the prefix, so installing is copying.
file(COPY ${PROJECT_SOURCE_DIR}/src/tools/completion/anywarp
     DESTINATION ${PROJECT_BINARY_DIR}/share/bash-completion/completions)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/tools/completion/anywarp)

install(DIRECTORY ${ANYWARP_BIN_DIR} ${ANYWARP_LIB_DIR} ${ANYWARP_LIBEXEC_DIR} ${PROJECT_BINARY_DIR}/share
                  ${PROJECT_BINARY_DIR}/nvvm
        DESTINATION . USE_SOURCE_PERMISSIONS)
install(DIRECTORY include DESTINATION .)
install(FILES LICENSE README.md DESTINATION share/doc/anywarp)
install(DIRECTORY docs examples DESTINATION share/doc/anywarp USE_SOURCE_PERMISSIONS PATTERN CMakeLists.txt EXCLUDE)

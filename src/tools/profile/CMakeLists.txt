set(embed ${PROJECT_SOURCE_DIR}/src/compiler/devlib/Embed.cmake)
add_custom_command(
  OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/page.html -DOUTPUT=page.cpp -DNAME=profile_page -P ${embed}
  DEPENDS page.html ${embed}
  VERBATIM)
add_library(anywarp_profile STATIC files.cpp page.cpp profile_command.cpp recording.cpp tables.cpp)
target_link_libraries(anywarp_profile PRIVATE anywarp_program nlohmann_json::nlohmann_json)

add_custom_command(
  OUTPUT peaks_ptx.cpp
  COMMAND ${ANYWARP_BIN_DIR}/anywarp cc ${CMAKE_CURRENT_SOURCE_DIR}/peaks.cu -ptx -no-lineinfo -ftz=true -o peaks.ptx
  COMMAND ${CMAKE_COMMAND} -DINPUT=peaks.ptx -DOUTPUT=peaks_ptx.cpp -DNAME=peaks_ptx -P ${embed}
  DEPENDS peaks.cu ${embed} ${ANYWARP_CC_INPUTS}
  VERBATIM)
add_executable(anywarp-peaks peaks.cpp peaks_ptx.cpp)
add_dependencies(anywarp-peaks anywarp anywarp_cc_plugin anywarp_math_bitcode)
target_link_libraries(anywarp-peaks PRIVATE anywarp_cuda)
target_link_options(anywarp-peaks PRIVATE LINKER:--disable-new-dtags)
set_target_properties(anywarp-peaks PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_LIBEXEC_DIR}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN/../lib)
add_dependencies(anywarp_toolchain anywarp-peaks)

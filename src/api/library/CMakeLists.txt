# What the math libraries share, and how each is built.

add_library(anywarp_library STATIC host_view.cpp provider.cpp queue.cpp)
target_link_libraries(anywarp_library PUBLIC anywarp_api_common anywarp_cuda ${CMAKE_DL_LIBS})

# anywarp_library_kernels(NAME SOURCE)
# Builds the target anywarp_NAME_kernels, in which anywarp::NAME_kernels_ptx() gives the PTX of SOURCE.
function(anywarp_library_kernels name source)
  set(embed ${PROJECT_SOURCE_DIR}/src/compiler/devlib/Embed.cmake)
  add_custom_command(
    OUTPUT ${name}_ptx.cpp
    COMMAND ${ANYWARP_BIN_DIR}/anywarp cc ${CMAKE_CURRENT_SOURCE_DIR}/${source} -ptx -no-lineinfo -O2 -std=c++20
            -arch=compute_80 -I${PROJECT_SOURCE_DIR}/src -MD -MF ${name}.d -MT ${CMAKE_CURRENT_BINARY_DIR}/${name}_ptx.cpp
            -o ${name}.ptx
    COMMAND ${CMAKE_COMMAND} -DINPUT=${name}.ptx -DOUTPUT=${name}_ptx.cpp -DNAME=${name}_kernels_ptx -P ${embed}
    DEPENDS ${source} ${embed} ${ANYWARP_CC_INPUTS}
    DEPFILE ${name}.d
    COMMENT "Building the kernels of ${name}"
    VERBATIM)
  add_library(anywarp_${name}_kernels STATIC ${name}_ptx.cpp)
  add_dependencies(anywarp_${name}_kernels anywarp anywarp_cc_plugin anywarp_math_bitcode)
endfunction()

# anywarp_provider(NAME SOURCE) builds the target anywarp_NAME as the module lib/anywarp/NAME.so. See provider.h.
function(anywarp_provider name source)
  add_library(anywarp_${name} MODULE ${source})
  target_include_directories(anywarp_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_options(anywarp_${name} PRIVATE ${ANYWARP_SELF_CONTAINED}
    LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/provider.map,--gc-sections)
  set_target_properties(anywarp_${name} PROPERTIES
    OUTPUT_NAME ${name}
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${ANYWARP_LIB_DIR}/anywarp)
  add_dependencies(anywarp_toolchain anywarp_${name})
endfunction()

# anywarp_math_library(NAME SONAME N [EARLIER_SONAME N] [PREFIX TEXT] SOURCES FILE... [LINK TARGET...])
# Builds the target anywarp_NAME as libNAME.so.N, and anywarp_NAME12 for CUDA 12 if its soname differs there.
# It exports the names that start with PREFIX, or else with NAME.
function(anywarp_math_library library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SONAME;EARLIER_SONAME;PREFIX" "SOURCES;LINK")
  string(REGEX REPLACE "Lt$" "" prefix ${library})
  if(arg_PREFIX)
    set(prefix ${arg_PREFIX})
  endif()
  add_library(anywarp_${library}_objects OBJECT ${arg_SOURCES})
  target_link_libraries(anywarp_${library}_objects PUBLIC anywarp_library ${arg_LINK})
  list(FILTER arg_SOURCES INCLUDE REGEX "exports[.]cpp$")
  anywarp_unoptimised(${arg_SOURCES})

  anywarp_api_library(${library} ${arg_SONAME} ${CMAKE_CURRENT_FUNCTION_LIST_DIR} soname.cpp)
  target_compile_definitions(anywarp_${library} PRIVATE ANYWARP_SONAME=${arg_SONAME})
  set(targets anywarp_${library})
  if(arg_EARLIER_SONAME)
    anywarp_cuda12_library(${library} ${arg_EARLIER_SONAME} ${CMAKE_CURRENT_FUNCTION_LIST_DIR} soname.cpp)
    target_compile_definitions(anywarp_${library}12 PRIVATE ANYWARP_SONAME=${arg_EARLIER_SONAME})
    list(APPEND targets anywarp_${library}12)
  endif()
  foreach(target IN LISTS targets)
    target_link_libraries(${target} PRIVATE anywarp_${library}_objects)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/anywarp)
  endforeach()
endfunction()

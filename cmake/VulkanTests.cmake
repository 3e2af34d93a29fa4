# Tests that run on lavapipe, with spirv-val on every module and any message of the validation layers fatal.

option(ANYWARP_VULKAN_MATRIX "Run the whole conformance suite in every Vulkan configuration" OFF)

# anywarp_vulkan_test(NAME [SUBGROUP 4|8|16] [WORDS word,word] [DEBUG WORDS] [TIMEOUT SECONDS] COMMAND ...)
# WORDS go to ANYWARP_VULKAN, and DEBUG to ANYWARP_DEBUG. The subgroup has 8 lanes by default.
function(anywarp_vulkan_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SUBGROUP;WORDS;DEBUG;TIMEOUT" "COMMAND")
  if(NOT arg_SUBGROUP)
    set(arg_SUBGROUP 8)
  endif()
  math(EXPR bits "${arg_SUBGROUP} * 32")
  anywarp_cuda_test(${name} DEBUG ${arg_DEBUG} TIMEOUT ${arg_TIMEOUT}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/with_lavapipe.sh ${PROJECT_BINARY_DIR} ${arg_COMMAND})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    LP_NATIVE_VECTOR_WIDTH=${bits} "ANYWARP_VULKAN=validate,spirv-val,subgroup=${arg_SUBGROUP},${arg_WORDS}")
endfunction()

# anywarp_vulkan_conformance(PROGRAM CONFIGURATION PATTERN [as above, but for COMMAND])
# Adds vulkan.PROGRAM.CONFIGURATION if the program's name matches PATTERN. Listed cases must be refused.
function(anywarp_vulkan_conformance program configuration pattern)
  if(ANYWARP_VULKAN_MATRIX OR program MATCHES "${pattern}")
    anywarp_vulkan_test(vulkan.${program}.${configuration} ${ARGN}
      COMMAND ${PROJECT_SOURCE_DIR}/tests/conformance/run_cases.sh ${PROJECT_SOURCE_DIR}/tests/vulkan/refusals.txt
              ${PROJECT_BINARY_DIR}/tests/conformance/${program})
  endif()
endfunction()

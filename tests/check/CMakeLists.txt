# `anywarp check`. tests/conformance runs its programs under it too.

# anywarp_planted_test(NAME PROGRAM SOURCE [OPTION...])
function(anywarp_planted_test name program source)
  anywarp_cuda_test(check.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/planted_test.sh
    ${ANYWARP_BIN_DIR}/anywarp ${CMAKE_CURRENT_SOURCE_DIR}/${source}.cu ${CMAKE_CURRENT_BINARY_DIR}/${program} ${ARGN})
endfunction()

foreach(source global_races leaks meetings memory shared_races streams uninitialised)
  anywarp_cuda_program(check_${source} ${source}.cu)
  add_dependencies(anywarp_tests build_check_${source})
  if(source STREQUAL leaks)
    anywarp_planted_test(${source} check_${source} ${source} --leaks)
  else()
    anywarp_planted_test(${source} check_${source} ${source})
  endif()
endforeach()
anywarp_cuda_program(check_products products.cu FLAGS -lcublas)
add_dependencies(anywarp_tests build_check_products)
anywarp_planted_test(products check_products products)
anywarp_planted_test(memory.alone check_memory memory --only memory)
anywarp_planted_test(global_races.seeded check_global_races global_races --seed 3)
anywarp_planted_test(shared_races.seeded check_shared_races shared_races --seed 3)

foreach(source global_races locals memory shared_races uninitialised)
  anywarp_cuda_program(check_${source}_unoptimised ${source}.cu FLAGS -G)
  add_dependencies(anywarp_tests build_check_${source}_unoptimised)
  anywarp_planted_test(${source}.unoptimised check_${source}_unoptimised ${source})
endforeach()

anywarp_cuda_test(check.command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh ${ANYWARP_BIN_DIR}/anywarp)
anywarp_cuda_test(check.recipe COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/recipe_test.sh ${PROJECT_BINARY_DIR})

# Parsing the standard headers takes most of a file's time, in the compiler and in clang-tidy.

# anywarp_share_precompiled_headers(FOLDER...)
# The libraries in and below the folders use anywarp_support's, apart from those with options of their own.
function(anywarp_share_precompiled_headers)
  get_target_property(usual_options anywarp_support COMPILE_OPTIONS)
  foreach(folder IN LISTS ARGN)
    get_directory_property(below DIRECTORY ${folder} SUBDIRECTORIES)
    anywarp_share_precompiled_headers(${below})
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      get_target_property(options ${target} COMPILE_OPTIONS)
      if(type MATCHES "^(STATIC|SHARED|OBJECT)_LIBRARY$" AND options STREQUAL usual_options)
        target_precompile_headers(${target} REUSE_FROM anywarp_support)
      endif()
    endforeach()
  endforeach()
endfunction()

# anywarp_unoptimised(SOURCE...), for files that take long to optimise and do little.
function(anywarp_unoptimised)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# ANYWARP_SANITIZE instruments anywarp's own code and the host side of the test programs. Kernels are not
# instrumented.
set(ANYWARP_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address, undefined or thread")
option(ANYWARP_FUZZERS "Instrument the code for libFuzzer, and add the fuzzers" OFF)

if(ANYWARP_SANITIZE)
  add_compile_options(-fsanitize=${ANYWARP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
                      -gline-tables-only)
  add_link_options(-fsanitize=${ANYWARP_SANITIZE})
  set(ANYWARP_SANITIZER_CC_FLAGS -Xcompiler -fsanitize=${ANYWARP_SANITIZE})
  # The sanitizer's own functions are in the program, and it must see the calls into the C++ library.
  set(ANYWARP_SELF_CONTAINED "")
else()
  set(ANYWARP_SELF_CONTAINED -static-libstdc++ LINKER:--no-undefined)
endif()

if(ANYWARP_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

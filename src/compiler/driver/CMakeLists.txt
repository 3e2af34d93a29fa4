add_library(anywarp_compile STATIC compile_kernel.cpp)
target_link_libraries(anywarp_compile PUBLIC anywarp_cpu_target PRIVATE anywarp_lower anywarp_passes anywarp_probes anywarp_spirv_target anywarp_amd_target)

# It starts once for each kernel, and a shared LLVM would take longer to load than a small kernel takes to compile.
# lld is used because it needs the archives in no order.
file(GLOB llvm_archives ${ANYWARP_LLVM_libdir}/libLLVM*.a)
add_executable(anywarp-compiler main.cpp)
target_link_libraries(anywarp-compiler PRIVATE ${llvm_archives} -l:libz.a -l:libzstd.a anywarp_compile)
target_link_options(anywarp-compiler PRIVATE
  -B${ANYWARP_LLVM_bindir} -fuse-ld=lld -no-pie -static-libstdc++ LINKER:--gc-sections,--as-needed,--strip-debug)
set_target_properties(anywarp-compiler PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_LIBEXEC_DIR} POSITION_INDEPENDENT_CODE OFF HAS_OWN_LLVM ON)
add_dependencies(anywarp_toolchain anywarp-compiler)

# For link-time optimisation, which we do not use, the linker inside it refers to Polly and to all of LLVM's targets.
string(REGEX MATCHALL "[A-Za-z0-9]+" unused_targets "${ANYWARP_LLVM_targets-built}")
list(REMOVE_ITEM unused_targets X86 AArch64 AMDGPU)
set(definitions "void getPollyPluginInfo() { __builtin_trap(); }\n")
foreach(target IN LISTS unused_targets)
  foreach(part Target TargetInfo TargetMC AsmPrinter AsmParser)
    string(APPEND definitions "extern \"C\" void LLVMInitialize${target}${part}() {}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT unused_targets.cpp CONTENT "${definitions}")
target_sources(anywarp-compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/unused_targets.cpp)

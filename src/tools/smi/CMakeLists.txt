add_executable(nvidia-smi fields.cpp main.cpp)
target_link_libraries(nvidia-smi PRIVATE anywarp_nvidia-ml anywarp_support)
set_target_properties(nvidia-smi PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${ANYWARP_BIN_DIR}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN/../lib)
target_link_options(nvidia-smi PRIVATE LINKER:--disable-new-dtags)
add_dependencies(anywarp_toolchain nvidia-smi)

# `anywarp run` puts the second folder on PATH. All of bin/ would bring nvcc along.
file(MAKE_DIRECTORY ${ANYWARP_LIB_DIR}/anywarp/bin)
file(CREATE_LINK nvidia-smi ${ANYWARP_BIN_DIR}/__nvcc_device_query SYMBOLIC)
file(CREATE_LINK ../../../bin/nvidia-smi ${ANYWARP_LIB_DIR}/anywarp/bin/nvidia-smi SYMBOLIC)

add_library(anywarp_ptx STATIC
  bind_operands.cpp constants.cpp debug_sections.cpp explicit_rounding.cpp forms.cpp lexer.cpp link_modules.cpp module_interface.cpp module_outline.cpp
  parse_body.cpp parse_module.cpp
  parse_operands.cpp parse_variables.cpp scopes.cpp stubs.cpp types.cpp)
target_link_libraries(anywarp_ptx PUBLIC anywarp_support)

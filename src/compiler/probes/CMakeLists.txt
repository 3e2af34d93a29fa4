add_library(anywarp_probes STATIC probe_bounds.cpp probe_checks.cpp probe_counts.cpp sites.cpp tags.cpp)
target_link_libraries(anywarp_probes PUBLIC anywarp_contract anywarp_ir PRIVATE anywarp_analysis)

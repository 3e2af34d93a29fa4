find_library(ANYWARP_GLOO gloo REQUIRED)

# Gloo throws through the system's C++ library, so this provider has no copy of its own.
block()
  set(ANYWARP_SELF_CONTAINED "")
  anywarp_provider(gloo gloo_engine.cpp)
endblock()
target_link_libraries(anywarp_gloo PRIVATE ${ANYWARP_GLOO})

anywarp_math_library(nccl SONAME 2 SOURCES
  collectives.cpp communicator.cpp exports.cpp groups.cpp joining.cpp local_engine.cpp network.cpp reduction.cpp
  rendezvous.cpp)

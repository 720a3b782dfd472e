weft_library(weft_network
  SOURCES links.cpp network.cpp receivers.cpp sender.cpp settings.cpp topology.cpp)
# As one unit, a packet's whole way is inlined into the event loop. Vector loads of what was just
# stored word by word would stall it.
set_target_properties(weft_network PROPERTIES UNITY_BUILD ON)
target_compile_options(weft_network PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

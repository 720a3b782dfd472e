weft_library(weft_packet SOURCES links.cpp network.cpp receivers.cpp sender.cpp settings.cpp
  PUBLIC weft_topology)
# As one unit, a packet's whole way is inlined into the event loop. Vector loads of what was just
# stored word by word would stall it.
target_compile_options(weft_packet PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

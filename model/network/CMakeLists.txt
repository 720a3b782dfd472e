weft_library(weft_network
  SOURCES links.cpp network.cpp receivers.cpp sender.cpp settings.cpp topology.cpp)
target_compile_options(weft_network PRIVATE -fno-tree-slp-vectorize)
set_target_properties(weft_network PROPERTIES UNITY_BUILD ON)

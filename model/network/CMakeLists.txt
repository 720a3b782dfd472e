weft_library(weft_network
  SOURCES links.cpp network.cpp receivers.cpp sender.cpp settings.cpp topology.cpp)

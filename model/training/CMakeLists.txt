weft_library(weft_training
  SOURCES baselines.cpp plan.cpp result.cpp run.cpp settings.cpp
  PUBLIC weft_network)

weft_library(weft_replay
  SOURCES graph.cpp groups.cpp ledger.cpp plan.cpp player.cpp streams.cpp transfers.cpp
  PUBLIC weft_fabric weft_torus weft_workloads)

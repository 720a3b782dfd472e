weft_library(weft_flow SOURCES network.cpp pipes.cpp racks.cpp solver.cpp
  PUBLIC weft_store weft_torus)
# A fused multiply-add rounds differently, and results must be the same on every machine.
target_compile_options(weft_flow PRIVATE -ffp-contract=off)

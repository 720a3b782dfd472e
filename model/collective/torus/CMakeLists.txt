weft_library(weft_torus
  SOURCES
    algorithm.cpp
    choice.cpp
    lane_writer.cpp
    packed_program.cpp
    plan.cpp
    program_writer.cpp
    rings/bruck.cpp
    rings/bucket.cpp
    rings/doubling.cpp
    rings/fold.cpp
    rings/ring.cpp
    rings/swing.cpp
    rings/trivance.cpp
    schedule.cpp
    step_model.cpp
  PUBLIC weft_collective weft_topology)

weft_library(weft_algorithms
  SOURCES ../algorithm.cpp ../calibration.cpp ../library.cpp ../ring_writer.cpp
  PUBLIC weft_torus)
# A fused multiply-add rounds differently, and choices must be the same on every machine.
target_compile_options(weft_algorithms PRIVATE -ffp-contract=off)
weft_registry(weft_algorithms ../algorithms)

weft_library(weft_circuits
  SOURCES
    bounds.cpp
    checker.cpp
    eclipse.cpp
    greedy.cpp
    less.cpp
    matcher.cpp
    packing.cpp
    scale.cpp
    schedule.cpp
    search/anneal.cpp
    search/best.cpp
    search/chains.cpp
    search/cover.cpp
    spectra.cpp
    spectra/decompose.cpp
    spectra/stages.cpp
    spectra/vectors.cpp
    spectra_steps.cpp
    workloads.cpp
  PUBLIC weft_collective)
# A fused multiply-add rounds differently, and schedules must be the same on every machine.
target_compile_options(weft_circuits PRIVATE -ffp-contract=off)

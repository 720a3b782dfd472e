weft_library(weft_workload
  SOURCES cycles.cpp gpu.cpp graph.cpp groups.cpp traced.cpp training.cpp workload.cpp periodic/baselines.cpp
          periodic/plan.cpp periodic/result.cpp periodic/settings.cpp
          transformer/layout.cpp transformer/model.cpp transformer/recipes.cpp transformer/stages.cpp
          transformer/step.cpp transformer/token.cpp
  PUBLIC weft_algorithms weft_circuits)
weft_registry(weft_workload jobs)
# A fused multiply-add rounds differently, and results must be the same on every machine.
target_compile_options(weft_workload PRIVATE -ffp-contract=off)

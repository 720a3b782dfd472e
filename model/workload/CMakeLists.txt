weft_library(weft_workload
  SOURCES cycles.cpp gpu.cpp graph.cpp groups.cpp traced.cpp training.cpp workload.cpp periodic/baselines.cpp
          periodic/plan.cpp periodic/result.cpp periodic/settings.cpp
  PUBLIC weft_algorithms weft_circuits)
weft_registry(weft_workload jobs)

weft_library(weft_cluster
  SOURCES data_check.cpp exchanges.cpp executor.cpp itinerary.cpp job_transport.cpp ledger.cpp
          placement.cpp rounds.cpp runner.cpp streams.cpp tuning.cpp
  PUBLIC weft_flow weft_workload)

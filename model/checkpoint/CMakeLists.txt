find_package(Boost 1.81 REQUIRED)

weft_library(weft_checkpoint
  SOURCES exact.cpp fast.cpp fleet.cpp forms.cpp fraction.cpp goodput.cpp phases.cpp planner.cpp power_meter.cpp
          recorder.cpp
  PRIVATE Boost::headers)

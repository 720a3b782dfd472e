weft_library(weft_store
  SOURCES attachment.cpp bench.cpp clos.cpp gpu_memory.cpp histogram.cpp racks.cpp receiver.cpp
          settings.cpp sparse_memory.cpp torus_network.cpp torus_routers.cpp torus_settings.cpp
  PUBLIC weft_topology)

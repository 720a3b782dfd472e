weft_library(weft_topology
  SOURCES loads.cpp topology.cpp torus_routes.cpp torus_shape.cpp wiring.cpp
  PUBLIC weft_settings)
weft_registry(weft_topology fabrics)

# Built only on request. Weft's side needs no ns-3, so it is always declared, and lint sees it.
weft_library(weft_crosscheck SOURCES main.cpp weft_dumbbell.cpp
  PRIVATE weft_driver weft_formats weft_network weft_nic_model)

find_library(WEFT_NS3_CORE ns3-core)
if(WEFT_NS3_CORE)
  add_executable(weft-crosscheck ns3_dumbbell.cpp)
  target_compile_options(weft-crosscheck PRIVATE -O1)
  target_link_libraries(weft-crosscheck PRIVATE weft_crosscheck ${WEFT_NS3_CORE} ns3-applications
                        ns3-internet ns3-network ns3-point-to-point ns3-traffic-control)
  weft_warnings(weft-crosscheck)
endif()

# Built only on request. Weft's side needs no ns-3, so it is always declared, and lint sees it.
weft_library(weft_crosscheck SOURCES main.cpp weft_dumbbell.cpp
  PRIVATE weft_driver weft_formats weft_packet weft_nic_model)

find_library(WEFT_NS3_CORE ns3-core)
if(WEFT_NS3_CORE)
  # ns-3 3.37's headers are not valid C++20, so this file links nothing that asks for it.
  add_library(weft_ns3 OBJECT ns3_dumbbell.cpp)
  set_target_properties(weft_ns3 PROPERTIES CXX_STANDARD 17)
  target_include_directories(weft_ns3 PRIVATE ${PROJECT_SOURCE_DIR})
  weft_warnings(weft_ns3)

  add_executable(weft-crosscheck $<TARGET_OBJECTS:weft_ns3>)
  target_link_libraries(weft-crosscheck PRIVATE weft_crosscheck ${WEFT_NS3_CORE} ns3-applications
                        ns3-internet ns3-network ns3-point-to-point ns3-traffic-control)
endif()

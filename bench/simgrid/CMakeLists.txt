# Built only on request. Weft's side needs no SimGrid, so it is always declared, and lint sees it.
weft_library(weft_flow_peer SOURCES main.cpp weft_flows.cpp PRIVATE weft_flow)

# `./run bench` unpacks it here.
set(unpacked ${PROJECT_BINARY_DIR}/simgrid/usr)
find_library(WEFT_SIMGRID simgrid HINTS ${unpacked}/lib ${unpacked}/lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(WEFT_SIMGRID)
  add_executable(weft-simgrid simgrid.cpp)
  target_include_directories(weft-simgrid PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(weft-simgrid SYSTEM PRIVATE ${unpacked}/include)
  target_link_libraries(weft-simgrid PRIVATE weft_flow_peer ${WEFT_SIMGRID})
  weft_warnings(weft-simgrid)
endif()

weft_test(flow_test SOURCES rounds_test.cpp solver_test.cpp topology_test.cpp
  LIBRARIES weft_algorithms weft_flow)

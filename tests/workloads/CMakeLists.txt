weft_test(workloads_test SOURCES checker_test.cpp LIBRARIES weft_workloads)

weft_test(periodic_test SOURCES plan_test.cpp LIBRARIES weft_workload)

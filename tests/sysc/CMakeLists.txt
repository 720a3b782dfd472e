weft_test(sysc_tests SOURCES simulator_test.cpp LIBRARIES weft_sysc)

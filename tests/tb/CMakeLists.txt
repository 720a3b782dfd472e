weft_test(tb_tests SOURCES lockstep_test.cpp rtl_test.cpp wires_test.cpp LIBRARIES weft_tb weft_random)

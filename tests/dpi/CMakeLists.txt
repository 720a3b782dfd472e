weft_test(dpi_test SOURCES checker_test.cpp model_test.cpp rig.cpp LIBRARIES weft_dpi weft_random)

weft_test(checker_test SOURCES checker_test.cpp LIBRARIES weft_collective)

weft_test(training_test SOURCES plan_test.cpp LIBRARIES weft_training)

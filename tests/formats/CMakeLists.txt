weft_test(formats_test SOURCES quantity_test.cpp table_test.cpp LIBRARIES weft_formats)

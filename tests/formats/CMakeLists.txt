weft_test(formats_test
  SOURCES msccl_test.cpp quantity_test.cpp table_test.cpp
  LIBRARIES weft_formats)

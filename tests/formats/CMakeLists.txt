find_package(pugixml REQUIRED)

weft_test(formats_test
  SOURCES flow_file_test.cpp matrix_test.cpp msccl_test.cpp msccl_writer_test.cpp quantity_test.cpp
          table_test.cpp toml_test.cpp
  LIBRARIES weft_formats weft_torus pugixml::pugixml)

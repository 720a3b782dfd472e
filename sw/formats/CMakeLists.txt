find_package(Boost 1.81 REQUIRED)

weft_library(weft_formats
  SOURCES cells.cpp names.cpp number.cpp quantity.cpp table.cpp text_file.cpp translate_files.cpp
  PRIVATE Boost::headers)

find_package(Boost 1.81 REQUIRED)
find_package(pugixml REQUIRED)

weft_library(weft_formats
  SOURCES cells.cpp flow_file.cpp msccl.cpp names.cpp number.cpp quantity.cpp table.cpp
          text_file.cpp translate_files.cpp xml.cpp
  PUBLIC weft_driver weft_workloads
  PRIVATE Boost::headers pugixml::pugixml)

find_package(Boost 1.81 REQUIRED)

weft_library(weft_collective
  SOURCES all_pairs.cpp checker.cpp layout.cpp machine.cpp program.cpp races.cpp
          rooted.cpp stored_program.cpp symbols.cpp uneven.cpp
  PUBLIC $<BUILD_INTERFACE:Boost::headers>)

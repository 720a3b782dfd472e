weft_library(weft_workloads SOURCES all_pairs.cpp program.cpp stored_program.cpp)

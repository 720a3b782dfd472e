weft_library(weft_fabric SOURCES attachment.cpp bench.cpp sparse_memory.cpp PUBLIC weft_workloads)

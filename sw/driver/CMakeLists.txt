# Links no model, so that the same driver serves a memory-mapped FPGA.
weft_library(weft_driver SOURCES mmu_driver.cpp page_table.cpp)

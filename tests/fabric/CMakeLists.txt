weft_test(fabric_test SOURCES fabric_test.cpp LIBRARIES weft_fabric weft_mmu_model)

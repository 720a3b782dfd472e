weft_test(driver_test
  SOURCES mmu_driver_test.cpp nic_annealer_test.cpp nic_driver_test.cpp page_table_test.cpp
  LIBRARIES weft_driver weft_store weft_mmu_model weft_nic_model)
weft_test(ocs_driver_test SOURCES ocs_driver_test.cpp LIBRARIES weft_experiments)
weft_unity_by_block(driver_test)

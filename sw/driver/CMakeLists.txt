# Links no model, so that the same driver serves a memory-mapped FPGA.
weft_library(weft_driver
  SOURCES mmu_driver.cpp nic_annealer.cpp nic_driver.cpp nic_encoding.cpp nic_profile.cpp
          nic_roce_driver.cpp nic_settings.cpp ocs_controller_driver.cpp ocs_driver.cpp
          page_table.cpp)
weft_unity_by_block(weft_driver)

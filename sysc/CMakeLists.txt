include(${PROJECT_SOURCE_DIR}/cmake/SystemC.cmake)

weft_library(weft_sysc SOURCES kernel.cpp simulator.cpp PUBLIC weft_tb
  PRIVATE weft_board PkgConfig::SystemC)

# For other platforms. Only the second needs Verilator.
weft_library(weft_tlm
  SOURCES tlm/link_mmu.cpp tlm/model_backend.cpp tlm/nic_limiter.cpp tlm/ocs_scheduler.cpp
  PUBLIC weft_mmu_model weft_nic_model weft_ocs_model PkgConfig::SystemC)
weft_library(weft_tlm_rtl SOURCES tlm/rtl_backend.cpp PUBLIC weft_tlm PRIVATE weft_tb)

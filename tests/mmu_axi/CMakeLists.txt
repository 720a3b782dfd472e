# weft_mmu_axi at the two sizes of top.hpp. tests/rtl/mmu_axi has another, which is only linted.
if(TARGET weft_verilator)
  set(small ${WEFT_mmu_CONFIG_tiny})
  list(FILTER small EXCLUDE REGEX "^Parity=")
  weft_verilate(weft_axi_small_rtl mmu_axi Vaxi_small ${small}
                Parity=1 DataBits=64 IdBits=3 Bursts=5 FaultLimit=6 FaultRecords=3
                SETTINGS tests/mmu_axi/no_waves.vlt tests/mmu_axi/rams.vlt)
  weft_verilate(weft_axi_wide_rtl mmu_axi Vaxi_wide Stations=1 LinePages=512 StreamLines=4
                SETTINGS tests/mmu_axi/no_waves.vlt)
  weft_test(mmu_axi_test
    SOURCES memory.cpp rig.cpp scoreboard.cpp top.cpp traffic.cpp
            directed_test.cpp random_test.cpp recovery_test.cpp
    LIBRARIES weft_driver weft_axi_small_rtl weft_axi_wide_rtl)
endif()

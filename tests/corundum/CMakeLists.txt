# checker.hpp and rig.hpp repeat these sizes. The clock's period is no whole number of ns, and the
# tags are no power of two.
if(TARGET weft_verilator)
  weft_verilate(weft_corundum_rtl nic_corundum Vcorundum
    QUEUE_INDEX_WIDTH=9 TX_SCHEDULER_OP_TABLE_SIZE=24 CLK_PERIOD_NS_NUM=32 CLK_PERIOD_NS_DENOM=5
    PORTS=2 INDEX=1 RB_BASE_ADDR=77824 RB_NEXT_PTR=81920 AXIL_OFFSET=393216)
  weft_test(corundum_test SOURCES corundum_test.cpp LIBRARIES weft_core weft_corundum_rtl)
endif()

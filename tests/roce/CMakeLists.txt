# weft_nic_roce at its default sizes. tests/rtl/nic_roce has others, which are only linted.
if(TARGET weft_verilator)
  weft_verilate(weft_roce_rtl nic_roce Vroce)
  weft_test(roce_test
    SOURCES frames.cpp host.cpp node.cpp scoreboard.cpp
            feedback_test.cpp frames_test.cpp link_test.cpp queue_test.cpp
    LIBRARIES weft_driver weft_roce_rtl)
endif()

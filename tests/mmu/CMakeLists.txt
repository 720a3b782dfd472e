weft_test(mmu_test
  SOURCES rig.cpp flow_test.cpp invalidate_test.cpp lines_test.cpp model_test.cpp quiesce_test.cpp
          random_test.cpp registers_test.cpp replacement_test.cpp translate_test.cpp widths_test.cpp
  LIBRARIES weft_soak weft_driver)

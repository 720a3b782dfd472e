# The gate's RTL at its default sizes, and at sizes that are no powers of two.
if(TARGET weft_verilator)
  weft_verilate(weft_gate_usual nic_gate Vgate_usual)
  weft_verilate(weft_gate_odd nic_gate Vgate_odd DataBytes=12 Depth=37)
  weft_test(gate_test SOURCES gate_test.cpp
    LIBRARIES weft_driver weft_nic_model weft_gate_usual weft_gate_odd)
endif()

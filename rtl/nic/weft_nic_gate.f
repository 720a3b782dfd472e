../common/weft_pkg.sv
../common/weft_fifo.sv
../common/weft_occupancy.sv
weft_nic_gate.sv
weft_nic_gate_meter.sv
weft_nic_gate_ringer.sv

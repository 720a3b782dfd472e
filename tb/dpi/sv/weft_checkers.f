+incdir+.
weft_dpi_pkg.sv
weft_mmu_checker.sv
weft_nic_checker.sv
weft_ocs_checker.sv

# Runs the three blocks under random traffic, each with a checker bound to it.
#   make              on the true RTL
#   make FAULT=nic    with a fault planted in one block: mmu, nic or ocs
# For a Weft under another prefix, put its lib/pkgconfig in PKG_CONFIG_PATH.

SEED ?= 1
VERILATOR ?= verilator
weft = $(shell pkg-config $(1) weft-dpi)
sv := $(call weft,--variable=svdir)

.PHONY: run
run: obj_dir/Vtestbench
	$< +verilator+rand+reset+2 +verilator+seed+$(SEED) +fault=$(FAULT)

# The RTL, the checkers, the binds and the library. The rest is as for any testbench. Newer
# Verilators take a forced fault for a second driver.
obj_dir/Vtestbench: $(wildcard *.sv *.svh)
	pkg-config --print-errors --exists weft-dpi
	$(VERILATOR) --binary -j 2 --assert --x-assign unique -Wno-MULTIDRIVEN --top-module testbench \
	  -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0" \
	  -F $(call weft,--variable=rtldir)/weft.f \
	  -F $(sv)/weft_checkers.f $(sv)/weft_mmu_bind.sv $(sv)/weft_nic_bind.sv $(sv)/weft_ocs_bind.sv \
	  -LDFLAGS "$(call weft,--libs) -Wl,-rpath,$(call weft,--variable=libdir)" $(filter %.sv,$^)

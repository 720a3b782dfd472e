# Synthesizes, places and routes one block out of context. It has not been run under Vivado itself.
#
#   vivado -mode batch -source constraints/vivado.tcl -tclargs mmu fpga xcku5p-ffvb676-2-e
#
# The reports and the checkpoint go to build/vivado/BLOCK-CONFIG.

if {$argc != 3} {
  error "usage: -tclargs TOP tiny|fpga|paper PART"
}
lassign $argv block config part
set here [file dirname [file normalize [info script]]]
# A top such as nic_gate lives in the folder of its first word.
lassign [split $block _] home role
set rtl [file normalize $here/../rtl/$home]
set out [file normalize $here/../build/vivado/$block-$config]

# The lines of a file, without comments and blanks.
proc entries {path} {
  set channel [open $path]
  regsub -all -line {#.*$|[ \t]} [read $channel] "" text
  close $channel
  return [lsearch -all -inline -not -exact [split $text \n] ""]
}

foreach source [entries $rtl/weft_$block.f] {
  read_verilog -sv [list [file normalize $rtl/$source]]
}
read_xdc -mode out_of_context [list $here/xcup.xdc]

set sizes {}
foreach size [entries [file join $rtl configs $role $config.cfg]] {
  lappend sizes -generic $size
}
synth_design -mode out_of_context -top weft_$block -part $part -verilog_define SYNTHESIS {*}$sizes
opt_design
place_design
phys_opt_design
route_design

file mkdir $out
report_utilization -file $out/utilization.txt
report_timing_summary -max_paths 10 -file $out/timing.txt
write_checkpoint -force $out/routed.dcp

weft_library(weft_random
  SOURCES axi_lite_host.cpp mmu_counter_audit.cpp mmu_host.cpp mmu_oracle.cpp mmu_random.cpp
          mmu_scoreboard.cpp mmu_tables.cpp mmu_traffic.cpp nic_host.cpp nic_random.cpp
          nic_scoreboard.cpp nic_traffic.cpp ocs_host.cpp ocs_matrices.cpp ocs_play_check.cpp
          ocs_random.cpp ocs_register_check.cpp ocs_scoreboard.cpp ocs_stream_check.cpp
          ocs_traffic.cpp
  PUBLIC weft_mmu_model weft_nic_model weft_ocs_model
  PRIVATE weft_circuits)

weft_library(weft_soak SOURCES soak.cpp PUBLIC weft_random weft_tb)
weft_unity_by_block(weft_random)

weft_library(weft_experiments
  SOURCES checkpoint_packets.cpp circuit_controller.cpp cluster.cpp cluster_plan.cpp
          collective.cpp collective_host.cpp collective_memory.cpp collective_warm_up.cpp translate.cpp
          mlcc.cpp nic_setup.cpp network_defaults.cpp ocs.cpp ocs_host.cpp ocs_playing.cpp pace.cpp replay.cpp
          starvation.cpp stepped.cpp
  PUBLIC weft_checkpoint
         weft_circuits weft_cluster weft_driver weft_fabric weft_mmu_model weft_ocs_model weft_sysc weft_torus
         weft_replay weft_training
  PRIVATE weft_formats)

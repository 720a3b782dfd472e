weft_library(weft_experiments
  SOURCES checkpoint_packets.cpp circuit_controller.cpp circuit_planner.cpp circuit_player.cpp
          circuit_tables.cpp cluster.cpp collective.cpp
          collective_host.cpp collective_memory.cpp collective_warm_up.cpp meter.cpp mlcc.cpp
          flow_terms.cpp plan.cpp replay.cpp run.cpp simulation.cpp zoom.cpp
          decode.cpp receiver.cpp search.cpp train.cpp
          network_defaults.cpp nic_setup.cpp starvation.cpp
          ocs.cpp ocs_host.cpp ocs_playing.cpp pace.cpp stepped.cpp translate.cpp
  PUBLIC weft_checkpoint weft_cluster weft_driver weft_mmu_model weft_ocs_model weft_packet
         weft_sysc
  PRIVATE weft_formats)

weft_test(ocs_test
  SOURCES rig.cpp oracle.cpp abort_test.cpp auction_test.cpp corner_test.cpp faults_test.cpp
          hold_test.cpp model_test.cpp oracle_test.cpp play_test.cpp random_test.cpp
          refusal_test.cpp registers_test.cpp replay_test.cpp spectra_test.cpp timing_test.cpp
  LIBRARIES weft_soak weft_circuits)

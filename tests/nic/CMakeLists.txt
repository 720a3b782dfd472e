weft_test(nic_test
  SOURCES rig.cpp oracle.cpp extremes_test.cpp faults_test.cpp levels_test.cpp
          line_rate_test.cpp model_test.cpp modes_test.cpp oracle_test.cpp pacing_test.cpp
          pairs_test.cpp phase_test.cpp protocol_test.cpp random_test.cpp seats_test.cpp
          timing_test.cpp
  LIBRARIES weft_soak weft_driver)

weft_test(checkpoint_test
  SOURCES claims_test.cpp fleets.cpp forms_test.cpp goodput_test.cpp oracle.cpp planner_test.cpp
          ${PROJECT_SOURCE_DIR}/bench/checkpoint/measures.cpp
  LIBRARIES weft_checkpoint)

weft_library(weft_ocs_model
  SOURCES config.cpp model.cpp golden/loader.cpp golden/player.cpp golden/register_file.cpp
          golden/sequencer.cpp golden/solver.cpp
          controller/config.cpp controller/model.cpp controller/golden/backlogs.cpp
          controller/golden/jobs.cpp controller/golden/register_file.cpp
          controller/golden/steering.cpp controller/golden/survey.cpp
  PRIVATE weft_circuits)
target_include_directories(weft_ocs_model PRIVATE ${PROJECT_BINARY_DIR}/generated)

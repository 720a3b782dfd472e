weft_library(weft_ocs_model
  SOURCES config.cpp model.cpp golden/loader.cpp golden/player.cpp golden/register_file.cpp
          golden/sequencer.cpp golden/solver.cpp
  PRIVATE weft_circuits)
target_include_directories(weft_ocs_model PRIVATE ${PROJECT_BINARY_DIR}/generated)

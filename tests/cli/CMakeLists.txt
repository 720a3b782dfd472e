find_package(Boost 1.81 REQUIRED)

weft_test(cli_test
  SOURCES bad_input_test.cpp collective_test.cpp docs_test.cpp mlcc_test.cpp ocs_test.cpp
          pace_test.cpp replay_test.cpp run_test.cpp settings_test.cpp shell.cpp
          checkpoint_packets_test.cpp torus_test.cpp translate_test.cpp pod_test.cpp uneven_test.cpp
          checkpoint_test.cpp report_test.cpp repro_test.cpp sweep_test.cpp
          docs_commands_test.cpp encoding_test.cpp every_setting_test.cpp manual.cpp msccl_test.cpp
          network_defaults_test.cpp outputs_test.cpp tables_test.cpp trace_rules_test.cpp
          fabric_test.cpp machine_test.cpp train_test.cpp frozen_test.cpp scenes.cpp warnings_test.cpp
          board_rig.cpp board_test.cpp
  LIBRARIES weft_cli weft_repro weft_sweep weft_formats weft_tb weft_terminal Boost::headers)
target_compile_definitions(cli_test PRIVATE
  WEFT_BIN_DIR="$<TARGET_FILE_DIR:weft>" WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Its time goes to the programs that it starts.
target_compile_options(cli_test PRIVATE -O0)
set_source_files_properties(docs_commands_test.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_CTEST="${CMAKE_CTEST_COMMAND}")
add_dependencies(cli_test weft weft-soak tlm_platform)
if(TARGET weft-board-sim)
  add_dependencies(cli_test weft-board-sim)
endif()

find_package(CLI11 REQUIRED)

weft_library(weft_cli
  SOURCES commands/checkpoint.cpp commands/collective.cpp commands/mlcc.cpp commands/ocs.cpp
          commands/pace.cpp commands/pod.cpp commands/replay.cpp commands/translate.cpp
          commands/decode.cpp commands/train.cpp calibrate_tool.cpp machine.cpp
          checkpoint_packets.cpp checkpoint_settings.cpp collective_auto.cpp collective_choice.cpp
          collective_work.cpp declared_settings.cpp fabric_settings.cpp nic_settings.cpp
          ocs_settings.cpp
          setting_list.cpp settings.cpp torus_settings.cpp ocs_problem.cpp
          arguments.cpp commands.cpp exit_status.cpp help.cpp ledger.cpp output_file.cpp present.cpp
          progress_bar.cpp run_options.cpp scenario_file.cpp simulate.cpp
          completion_tool.cpp repro_tool.cpp selftest_tool.cpp sweep_plan.cpp sweep_tool.cpp tools.cpp
  PUBLIC weft_experiments weft_report
  PRIVATE weft_board weft_formats weft_repro weft_sweep CLI11::CLI11)

file(GLOB machines CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/machines/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${machines})
set(presets "")
foreach(file ${machines})
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND presets "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT machines.inc CONTENT "@presets@" @ONLY)
target_include_directories(weft_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# It runs once, so it is compiled for a quick build. One file goes through each row of an input.
target_compile_options(weft_cli PRIVATE -O0)
set_source_files_properties(ocs_problem.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli)
weft_warnings(weft)

add_executable(weft-soak soak_main.cpp)
target_link_libraries(weft-soak PRIVATE weft_soak weft_formats fmt::fmt CLI11::CLI11)
# Nothing in it is worth optimising, and CLI11 then compiles in half the time.
target_compile_options(weft-soak PRIVATE -O0)
weft_warnings(weft-soak)

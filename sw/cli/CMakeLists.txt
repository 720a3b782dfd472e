find_package(CLI11 REQUIRED)

weft_library(weft_cli
  SOURCES cluster_command.cpp cluster_settings.cpp
          arguments.cpp collective_auto.cpp collective_choice.cpp collective_command.cpp
          collective_work.cpp commands.cpp exit_status.cpp
          help.cpp mlcc_settings.cpp nic_commands.cpp nic_settings.cpp ocs_command.cpp
          ocs_problem.cpp ocs_settings.cpp output_file.cpp progress_bar.cpp setting_list.cpp
          scenario_file.cpp settings.cpp simulate.cpp torus_settings.cpp
          checkpoint_command.cpp checkpoint_packets.cpp checkpoint_settings.cpp
          replay_command.cpp replay_settings.cpp
          completion_tool.cpp ledger.cpp present.cpp repro_tool.cpp run_options.cpp
          sweep_plan.cpp sweep_tool.cpp tools.cpp
  PUBLIC weft_experiments weft_report
  PRIVATE weft_formats weft_repro weft_sweep CLI11::CLI11)
# It runs once, so it is compiled for a quick build. Two files go through each row of an input.
target_compile_options(weft_cli PRIVATE -O0)
set_source_files_properties(commands.cpp ocs_problem.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli)
weft_warnings(weft)

add_executable(weft-soak soak_main.cpp)
target_link_libraries(weft-soak PRIVATE weft_soak weft_formats fmt::fmt CLI11::CLI11)
# Nothing in it is worth optimising, and CLI11 then compiles in half the time.
target_compile_options(weft-soak PRIVATE -O0)
weft_warnings(weft-soak)

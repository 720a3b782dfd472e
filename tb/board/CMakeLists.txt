find_package(Boost 1.81 REQUIRED)
find_package(Threads REQUIRED)

weft_library(weft_board
  SOURCES board.cpp bridge.cpp engine.cpp generators.cpp replay.cpp selftest.cpp serial.cpp wiring.cpp
  PUBLIC weft_mmu_model weft_nic_model weft_ocs_model
  PRIVATE weft_driver Boost::headers Threads::Threads)
weft_library(weft_terminal SOURCES terminal.cpp)

# Only a build with the RTL of all three blocks in `board` has the simulated board.
if(TARGET weft_mmu_rtl_board AND TARGET weft_nic_rtl_board AND TARGET weft_ocs_rtl_board)
  find_package(CLI11 REQUIRED)
  weft_verilate(weft_board_rtl board Vboard)
  add_executable(weft-board-sim sim_main.cpp)
  target_link_libraries(weft-board-sim PRIVATE weft_board_rtl weft_terminal CLI11::CLI11)
  target_compile_options(weft-board-sim PRIVATE -O1)
  weft_warnings(weft-board-sim)
endif()

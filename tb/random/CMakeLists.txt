weft_library(weft_random
  SOURCES axi_lite_host.cpp mmu_counter_audit.cpp mmu_host.cpp mmu_oracle.cpp mmu_random.cpp
          mmu_scoreboard.cpp mmu_tables.cpp mmu_traffic.cpp
  PUBLIC weft_mmu_model)

weft_library(weft_soak SOURCES mmu_soak.cpp PUBLIC weft_random weft_tb)

find_package(CLI11 REQUIRED)
add_executable(weft-soak soak_main.cpp)
target_link_libraries(weft-soak PRIVATE weft_soak fmt::fmt CLI11::CLI11)
# Nothing in it is worth optimising, and CLI11 then compiles in half the time.
target_compile_options(weft-soak PRIVATE -O0)
weft_warnings(weft-soak)

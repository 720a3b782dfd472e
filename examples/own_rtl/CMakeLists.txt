# A project of your own, which finds an installed Weft:
#   cmake -S . -B build && cmake --build build && build/testbench
cmake_minimum_required(VERSION 3.22)
project(MyLimiter LANGUAGES CXX)

set(TICK_NS 4 CACHE STRING "What the design's timer adds in a cycle. Any other value is a bug.")

find_package(Weft 0.1 REQUIRED)
find_package(verilator REQUIRED)

add_executable(testbench testbench.cpp)
target_link_libraries(testbench PRIVATE Weft::nic_model Weft::driver)
verilate(testbench SOURCES my_limiter.sv TOP_MODULE my_limiter
         VERILATOR_ARGS -Wall -GTickNs=${TICK_NS} -F ${Weft_RTL_DIR}/nic/weft_nic.f)

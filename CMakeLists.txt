cmake_minimum_required(VERSION 3.22)
project(Weft VERSION 0.2.0 LANGUAGES CXX)

# Boost has described itself to CMake since 1.70, and CMake 3.30 has dropped its own FindBoost.
if(POLICY CMP0167)
  cmake_policy(SET CMP0167 NEW)
endif()

option(WEFT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_PROGRAMS "Build weft, and not only the golden models and the driver" ON)
option(WEFT_MPI "Let weft sweep use MPI, if it is found" ON)
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
option(WEFT_SANITIZE "Build under ASan and UBSan, as ./run sanitize does" OFF)
option(WEFT_FUZZ "Build weft-fuzz with Clang, as ./run fuzz does" OFF)
mark_as_advanced(WEFT_FUZZ)
set(WEFT_MMU_CONFIGS "" CACHE STRING
    "Your own Link MMU configurations: a list of files like rtl/mmu/configs/fpga.cfg")
set(WEFT_MMU_RTL all CACHE STRING
    "The Link MMU configurations whose RTL is built: all, none, or a list such as tiny;fpga")
set(WEFT_NIC_CONFIGS "" CACHE STRING
    "Your own NIC rate limiter configurations: a list of files like rtl/nic/configs/fpga.cfg")
set(WEFT_NIC_RTL all CACHE STRING
    "The NIC rate limiter configurations whose RTL is built: all, none, or a list")
set(WEFT_OCS_CONFIGS "" CACHE STRING
    "Your own OCS scheduler configurations: a list of files like rtl/ocs/configs/fpga.cfg")
set(WEFT_OCS_RTL all CACHE STRING
    "The OCS scheduler configurations whose RTL is built: all, none, or a list")
set(WEFT_OCS_CONTROLLER_RTL "tiny;odd" CACHE STRING
    "The OCS controller's sizes whose RTL is tested: a list from tiny, odd, least and fpga")

include(cmake/Toolchain.cmake)
include(cmake/Configs.cmake)

weft_read_configs(mmu ${WEFT_MMU_CONFIGS})
weft_read_configs(nic ${WEFT_NIC_CONFIGS})
weft_read_configs(ocs ${WEFT_OCS_CONFIGS})

# Includes point one way: sw -> sysc -> tb -> model.
set(folders model/core model/mmu model/nic model/collective model/circuits model/ocs sw/driver
            tb/dpi)
if(WEFT_PROGRAMS)
  list(APPEND folders model/topology model/collective/torus model/workload model/checkpoint
              model/transport/store model/transport/packet model/transport/flow
              model/cluster
              tb tb/board tb/random sysc sw/formats sw/experiments sw/report
              sw/sweep sw/repro sw/cli)
endif()
foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()
include(cmake/Install.cmake)

if(WEFT_TESTS AND WEFT_PROGRAMS)
  enable_testing()
  add_subdirectory(bench/checkpoint EXCLUDE_FROM_ALL)
  add_subdirectory(bench/ns3 EXCLUDE_FROM_ALL)
  add_subdirectory(bench/ocs EXCLUDE_FROM_ALL)
  add_subdirectory(bench/simgrid EXCLUDE_FROM_ALL)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

# The model runs at each of these sizes, and the RTL beside it at those of WEFT_OCS_CONTROLLER_RTL.
set(files rtl/ocs/configs/controller/tiny.cfg rtl/ocs/configs/controller/fpga.cfg
          tests/rtl/ocs_controller/odd.cfg tests/rtl/ocs_controller/least.cfg)

weft_library(weft_controller_loop SOURCES loop.cpp optical_switch.cpp racks.cpp
             PUBLIC weft_driver weft_ocs_model)
weft_library(weft_controller_engines SOURCES engines.cpp lockstep.cpp stimulus.cpp
             PUBLIC weft_ocs_model)
target_include_directories(weft_controller_engines PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

set(unknown ${WEFT_OCS_CONTROLLER_RTL})
set(entries "")
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  list(REMOVE_ITEM unknown ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  # Each file has the order of the model's struct.
  file(STRINGS ${PROJECT_SOURCE_DIR}/${file} parameters REGEX "^[A-Z]")
  string(REGEX REPLACE "[A-Za-z]+=" "" sizes "${parameters}")
  list(JOIN sizes "," sizes)
  if(NOT TARGET weft_verilator OR NOT name IN_LIST WEFT_OCS_CONTROLLER_RTL)
    string(APPEND entries "WEFT_MODEL_ONLY(${name}, ${sizes})\n")
    continue()
  endif()
  string(APPEND entries "WEFT_BUILT(${name}, ${sizes})\n")
  set(top Vcontroller_${name})
  weft_verilate(weft_controller_rtl_${name} ocs_controller ${top} ${parameters})
  weft_library(weft_controller_port_${name} SOURCES verilated.cpp PRIVATE weft_controller_rtl_${name})
  target_compile_definitions(weft_controller_port_${name} PRIVATE WEFT_SIZES=${sizes}
    WEFT_TOP=${top} WEFT_TOP_HEADER="${top}.h" WEFT_FACTORY=make_rtl_${name})
  target_link_libraries(weft_controller_engines PRIVATE weft_controller_port_${name})
endforeach()
if(unknown)
  message(FATAL_ERROR "WEFT_OCS_CONTROLLER_RTL: found '${unknown}'; allowed: tiny, odd, least, fpga")
endif()
file(CONFIGURE OUTPUT controller_sizes.inc CONTENT "${entries}")

weft_test(ocs_controller_test
  SOURCES rig.cpp backlog_test.cpp driver_test.cpp jobs_test.cpp loop_test.cpp random_test.cpp
          registers_test.cpp steering_test.cpp
  LIBRARIES weft_controller_engines weft_controller_loop)

add_executable(ocs_controller_throughput EXCLUDE_FROM_ALL throughput.cpp)
target_link_libraries(ocs_controller_throughput PRIVATE weft_controller_engines weft_controller_loop
                      fmt::fmt)
weft_warnings(ocs_controller_throughput)

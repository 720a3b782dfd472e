# Turns RTL into static libraries with Verilator, at build time and once for each configuration.

find_program(WEFT_VERILATOR verilator REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
execute_process(COMMAND ${WEFT_VERILATOR} --getenv VERILATOR_ROOT
                OUTPUT_VARIABLE verilator_root OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)

# Verilator's run-time library, which all configurations share.
set(runtime ${PROJECT_BINARY_DIR}/generated/verilator_runtime.cpp)
file(CONFIGURE OUTPUT ${runtime} CONTENT [[
#include "verilated.cpp"
#include "verilated_threads.cpp"
#include "verilated_fst_c.cpp"
#ifdef WEFT_RTL_VARIANT
#include "verilated_cov.cpp"
#endif
]])
add_library(weft_verilator STATIC ${runtime})
target_include_directories(weft_verilator SYSTEM PUBLIC
                           $<BUILD_INTERFACE:${verilator_root}/include>
                           $<BUILD_INTERFACE:${verilator_root}/include/vltstd>)
target_link_libraries(weft_verilator PUBLIC Threads::Threads PRIVATE ZLIB::ZLIB)
# Older versions carry a copy of lz4 for their waves, and newer ones use the system's.
if(NOT EXISTS ${verilator_root}/include/gtkwave/lz4.c)
  find_path(WEFT_LZ4_INCLUDE_DIR lz4.h REQUIRED)
  find_library(WEFT_LZ4_LIBRARY lz4 REQUIRED)
  target_include_directories(weft_verilator SYSTEM PRIVATE ${WEFT_LZ4_INCLUDE_DIR})
  target_link_libraries(weft_verilator PRIVATE ${WEFT_LZ4_LIBRARY})
endif()
target_compile_definitions(weft_verilator PUBLIC VL_TIME_CONTEXT)
if(WEFT_RTL_VARIANT)
  target_compile_definitions(weft_verilator PUBLIC WEFT_RTL_VARIANT)
endif()
# Standard output belongs to the result, so a failed assertion prints to standard error.
target_compile_options(weft_verilator PRIVATE -O1 -w "-DVL_PRINTF(...)=fprintf(stderr,__VA_ARGS__)")

# weft_verilate(TARGET BLOCK PREFIX Parameter=value... [SETTINGS file.vlt...]) makes the class PREFIX
# from weft_BLOCK. A BLOCK such as nic_gate lives in the folder of its first word.
#
# If the folder WEFT_RTL_VARIANT has a file PREFIX.f, Verilator reads that in place of the RTL. So
# every bench also runs on a netlist, on mutants or with coverage: see scripts/variant.py.
function(weft_verilate target block prefix)
  string(REGEX REPLACE "_.*" "" home ${block})
  set(rtl ${PROJECT_SOURCE_DIR}/rtl/${home})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${prefix})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rtl}/weft_${block}.f)
  file(STRINGS ${rtl}/weft_${block}.f sources)
  list(TRANSFORM sources PREPEND ${rtl}/)
  cmake_parse_arguments(arg "" "" SETTINGS ${ARGN})
  list(TRANSFORM arg_UNPARSED_ARGUMENTS PREPEND -G OUTPUT_VARIABLE parameters)
  set(design ${parameters} ${arg_SETTINGS} tb/${home}.vlt -F rtl/${home}/weft_${block}.f)
  list(TRANSFORM arg_SETTINGS PREPEND ${PROJECT_SOURCE_DIR}/)
  list(APPEND sources ${arg_SETTINGS} ${PROJECT_SOURCE_DIR}/tb/${home}.vlt)
  if(prefix MATCHES "_tiny$")
    list(PREPEND design tb/counters.vlt)
    list(APPEND sources ${PROJECT_SOURCE_DIR}/tb/counters.vlt)
  endif()
  set(optimization -O1)
  set(rare "")
  if(block MATCHES "^(nic|board)$")
    # Most of its stages, RAMs and registers rest in most cycles.
    set(optimization -O2)
    set(rare "__DOT__at(_q)?[[]|__Vdlyvset|__VdlySet|__VdfgExtracted|rst_i|write_i")
    # `tiny` and the board keep the one clock that an FPGA has, so the tests cover both forms.
    if(NOT prefix MATCHES "_tiny$|^Vboard")
      list(PREPEND design -DWEFT_GATE_CLOCKS)
    endif()
  endif()
  if(WEFT_RTL_VARIANT AND EXISTS ${WEFT_RTL_VARIANT}/${prefix}.f)
    set(design -f ${WEFT_RTL_VARIANT}/${prefix}.f)
    file(STRINGS ${WEFT_RTL_VARIANT}/${prefix}.f sources REGEX "^/")
    list(APPEND sources ${WEFT_RTL_VARIANT}/${prefix}.f)
    set(optimization -Og)
  endif()

  # Relative paths keep this machine's folders out of the output, which lets ccache share it.
  add_custom_command(
    OUTPUT ${folder}/hot.cpp ${folder}/cold.cpp ${folder}/${prefix}.h
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${WEFT_VERILATOR} --cc --prefix ${prefix} --top-module weft_${block} --Mdir ${folder}
            -O3 --assert --x-initial unique --trace-fst --trace-structs --no-trace-params
            --unroll-count 16 ${design}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DRARE=${rare}"
            -P ${PROJECT_SOURCE_DIR}/cmake/GatherVerilated.cmake
    DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/cmake/GatherVerilated.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Verilating ${prefix}"
    VERBATIM)

  add_library(${target} STATIC ${folder}/hot.cpp ${folder}/cold.cpp)
  set_source_files_properties(${folder}/hot.cpp PROPERTIES COMPILE_OPTIONS "-w;${optimization}")
  set_source_files_properties(${folder}/cold.cpp PROPERTIES COMPILE_OPTIONS "-w;-O0")
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}>)
  target_link_libraries(${target} PUBLIC weft_verilator)
endfunction()

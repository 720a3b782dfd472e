find_package(GTest REQUIRED)
include(GoogleTest)

# weft_test(NAME SOURCES file... LIBRARIES library...). Each case runs in its own process.
function(weft_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} fmt::fmt GTest::gmock GTest::gtest_main)
  # Tests spend their time in the libraries, so they are compiled for a quick build.
  target_compile_options(${name} PRIVATE -O1)
  weft_warnings(${name})
  weft_unity(${name})
  weft_sanitized_build(${name} weft_test_headers HEADERS <gmock/gmock.h> LIBRARIES GTest::gmock)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()

foreach(folder rtl mmu mmu_axi nic ocs ocs_controller store collective torus checkpoint circuits packet flow periodic tb dpi sysc driver formats experiments replay cli gate roce corundum fuzz signoff crossings)
  add_subdirectory(${folder})
endforeach()

if(TARGET weft_verilator)
  weft_library(weft_preset SOURCES preset.cpp PRIVATE weft_verilator GTest::gmock)
  target_compile_options(weft_preset PRIVATE -O0)
  foreach(block mmu nic ocs)
    target_sources(${block}_test PRIVATE ${block}/counters_test.cpp)
    target_link_libraries(${block}_test PRIVATE weft_preset)
  endforeach()
endif()

add_executable(golden_model_example golden_model.cpp)
target_link_libraries(golden_model_example PRIVATE weft_mmu_model weft_driver)
weft_warnings(golden_model_example)

# By the timing contract, a walk of four reads that take a cycle each is 9 + 22 + 4 * 6 + 7 cycles.
add_test(NAME Examples.TheGoldenModelTranslatesColdAndWarm COMMAND golden_model_example)
set_tests_properties(Examples.TheGoldenModelTranslatesColdAndWarm PROPERTIES TIMEOUT 60
  PASS_REGULAR_EXPRESSION "^0x201234 -> 0x80001234 in 62 cycles\n0x3fff00 -> 0x801fff00 in 9 cycles\n$")

add_executable(tlm_platform tlm_platform.cpp)
target_link_libraries(tlm_platform PRIVATE weft_tlm_rtl weft_driver)
target_compile_options(tlm_platform PRIVATE -O1)
weft_warnings(tlm_platform)

# A walk of three reads is 10 + 24 + 3 * (7 + 5) + 7 cycles, and the response takes one more.
string(JOIN "\n" platform_output
  "mmu: after 780 ns, 0x201230 is 0x80230, which now holds 42"
  "mmu: after 110 ns, 0x201238 is 0x80238, which now holds 43"
  "mmu: after 540 ns, 0x666000 gets TLM_ADDRESS_ERROR_RESPONSE"
  "mmu: interrupt, for 0x666000"
  "nic: after 980 ns, flow 1 sends 1000 bytes"
  "nic: after 9210 ns, flow 1 sends 1000 bytes"
  "nic: after 17400 ns, flow 1 sends 500 bytes"
  "ocs: input 0 reaches output 1 for 700 ns"
  "ocs: input 0 reaches output 2 for 300 ns"
  "ocs: the makespan is 14 ticks\n$")
set(backends model)
if(TARGET weft_mmu_port_tiny AND TARGET weft_nic_port_tiny AND TARGET weft_ocs_port_tiny)
  list(APPEND backends rtl lockstep)
endif()
foreach(backend ${backends})
  add_test(NAME Examples.TheTlmPlatformRuns/${backend} COMMAND tlm_platform ${backend})
  set_tests_properties(Examples.TheTlmPlatformRuns/${backend} PROPERTIES TIMEOUT 60
    ENVIRONMENT SYSTEMC_DISABLE_COPYRIGHT_MESSAGE=1 PASS_REGULAR_EXPRESSION "^${platform_output}")
endforeach()

add_executable(golden_model_example golden_model.cpp)
target_link_libraries(golden_model_example PRIVATE weft_mmu_model weft_driver)
weft_warnings(golden_model_example)

# By the timing contract, a walk of four reads that take a cycle each is 9 + 22 + 4 * 6 + 7 cycles.
add_test(NAME Examples.TheGoldenModelTranslatesColdAndWarm COMMAND golden_model_example)
set_tests_properties(Examples.TheGoldenModelTranslatesColdAndWarm PROPERTIES TIMEOUT 60
  PASS_REGULAR_EXPRESSION "^0x201234 -> 0x80001234 in 62 cycles\n0x3fff00 -> 0x801fff00 in 9 cycles\n$")

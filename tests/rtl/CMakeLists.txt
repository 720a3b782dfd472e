# A parameter out of range stops elaboration, with a message that names it.
if(TARGET weft_verilator)
  foreach(size Stations=33 L1Entries=1025 L1LatencyCycles=8 Mshrs=257 ParkedRequests=16385
               L2Entries=96 L2Ways=32 L2LatencyCycles=21 WalkCache4Entries=1025
               WalkCache1Entries=1025 Walkers=257 Contexts=257)
    string(REGEX REPLACE "=.*" "" parameter ${size})
    add_test(NAME RtlParameters.Refuse${parameter}OutOfRange
             COMMAND ${WEFT_VERILATOR} --lint-only --top-module weft_mmu -G${size}
                     -F ${PROJECT_SOURCE_DIR}/rtl/mmu/weft_mmu.f)
    set_tests_properties(RtlParameters.Refuse${parameter}OutOfRange PROPERTIES
                         PASS_REGULAR_EXPRESSION "USERERROR[^\n]*${parameter}" TIMEOUT 60)
  endforeach()
endif()

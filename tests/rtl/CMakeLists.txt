# A parameter out of range stops elaboration, with a message that names it.
function(refuse_sizes block)
  string(REGEX REPLACE "_.*" "" home ${block})
  foreach(size ${ARGN})
    string(REGEX REPLACE "=.*" "" parameter ${size})
    add_test(NAME RtlParameters.Refuse${parameter}OutOfRange
             COMMAND ${WEFT_VERILATOR} --lint-only --top-module weft_${block} -G${size}
                     -F ${PROJECT_SOURCE_DIR}/rtl/${home}/weft_${block}.f)
    set_tests_properties(RtlParameters.Refuse${parameter}OutOfRange PROPERTIES
                         PASS_REGULAR_EXPRESSION "USERERROR[^\n]*${parameter}" TIMEOUT 60)
  endforeach()
endfunction()

if(TARGET weft_verilator)
  refuse_sizes(mmu Stations=33 L1Entries=1025 L1LatencyCycles=8 Mshrs=257 ParkedRequests=16385
               L2Entries=96 L2Ways=32 L2LatencyCycles=21 WalkCache4Entries=1025
               WalkCache1Entries=1025 Walkers=257 Contexts=257)
  refuse_sizes(mmu_axi DataBits=32 Bursts=257 BufferBeats=128 FaultRecords=1025)
  refuse_sizes(nic Flows=65537 Jobs=1025 Protocols=126)
  refuse_sizes(ocs Ports=513 Switches=65 Slots=31 DemandBits=32 LinkBits=33)
endif()

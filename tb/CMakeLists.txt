weft_library(weft_tb SOURCES mmu_lockstep.cpp mmu_rtl.cpp PUBLIC weft_mmu_model)
target_include_directories(weft_tb PRIVATE ${PROJECT_BINARY_DIR}/generated)

if(WEFT_MMU_RTL STREQUAL "all")
  set(WEFT_MMU_RTL ${WEFT_mmu_CONFIG_NAMES})
endif()
if(WEFT_MMU_RTL)
  include(${PROJECT_SOURCE_DIR}/cmake/Verilate.cmake)
endif()

set(built "")
foreach(name ${WEFT_MMU_RTL})
  if(NOT name IN_LIST WEFT_mmu_CONFIG_NAMES)
    message(FATAL_ERROR "WEFT_MMU_RTL: found '${name}'; allowed: all, or ${WEFT_mmu_CONFIG_NAMES}")
  endif()
  weft_verilate(weft_mmu_rtl_${name} mmu Vmmu_${name} ${WEFT_mmu_CONFIG_${name}})

  weft_library(weft_mmu_port_${name} SOURCES mmu_verilated.cpp PRIVATE weft_mmu_rtl_${name})
  target_compile_definitions(weft_mmu_port_${name} PRIVATE
    WEFT_TOP=Vmmu_${name} WEFT_TOP_HEADER="Vmmu_${name}.h" WEFT_FACTORY=make_mmu_rtl_${name})
  target_link_libraries(weft_tb PRIVATE weft_mmu_port_${name})
  string(APPEND built "WEFT_BUILT(${name})\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/mmu_built_rtl.inc CONTENT "${built}")

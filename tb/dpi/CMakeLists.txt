# A sanitized build keeps its precompiled headers, which are not position-independent.
if(WEFT_SANITIZE)
  set(kind STATIC)
  set(shared_parts "")
else()
  set(kind SHARED)
  set(shared_parts dpi mmu_model nic_model ocs_model circuits collective)
endif()

add_library(weft_dpi ${kind} blocks.cpp checker.cpp pin_model.cpp pins.cpp weft_dpi.cpp)
target_link_libraries(weft_dpi PRIVATE weft_mmu_model weft_nic_model weft_ocs_model fmt::fmt)
target_include_directories(weft_dpi INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
weft_warnings(weft_dpi)
weft_unity(weft_dpi)

# It shows only the C interface, so a simulator's own C++ cannot collide with it.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(weft_dpi PRIVATE LINKER:--version-script=${exports})
set_target_properties(weft_dpi PROPERTIES LINK_DEPENDS ${exports} VERSION ${PROJECT_VERSION}
                      SOVERSION 0)

# The models go into it as they are compiled for everything else, with their calls still inlined.
foreach(name ${shared_parts})
  set_target_properties(weft_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(weft_${name} PRIVATE -fno-semantic-interposition)
endforeach()

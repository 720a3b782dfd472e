# What `cmake --install` and CPack install, and the names by which other projects link the libraries.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(public_libraries core mmu_model nic_model ocs_model circuits driver dpi)
foreach(name ${public_libraries})
  add_library(Weft::${name} ALIAS weft_${name})
endforeach()
set(Weft_RTL_DIR ${PROJECT_SOURCE_DIR}/rtl CACHE INTERNAL "")
set(Weft_DPI_DIR ${PROJECT_SOURCE_DIR}/tb/dpi/sv CACHE INTERNAL "")
if(WEFT_PROGRAMS)
  add_executable(Weft::weft ALIAS weft)
  add_library(Weft::tlm ALIAS weft_tlm)
  add_library(Weft::tlm_rtl ALIAS weft_tlm_rtl)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# The stable headers of docs/develop/architecture.md, and the last two, which they include.
set(headers
  model/core/axi_lite.hpp model/core/block_port.hpp model/core/config_tables.hpp
  model/core/errors.hpp model/core/limits.hpp model/core/register_bus.hpp model/core/units.hpp
  model/mmu/config.hpp model/mmu/counters.hpp model/mmu/model.hpp model/mmu/page.hpp
  model/mmu/port.hpp model/mmu/registers.hpp
  model/nic/config.hpp model/nic/model.hpp model/nic/port.hpp model/nic/registers.hpp
  model/nic/roce_registers.hpp
  model/ocs/config.hpp model/ocs/model.hpp model/ocs/port.hpp model/ocs/registers.hpp
  model/ocs/controller_registers.hpp
  model/ocs/controller/config.hpp model/ocs/controller/model.hpp model/ocs/controller/port.hpp
  model/circuits/bounds.hpp model/circuits/checker.hpp model/circuits/problem.hpp
  model/circuits/scale.hpp model/circuits/schedule.hpp model/circuits/workloads.hpp
  sw/driver/mmu_driver.hpp sw/driver/nic_annealer.hpp sw/driver/nic_driver.hpp
  sw/driver/nic_profile.hpp sw/driver/nic_settings.hpp sw/driver/ocs_driver.hpp
  sw/driver/nic_roce_driver.hpp sw/driver/ocs_controller_driver.hpp sw/driver/page_table.hpp
  model/core/progress.hpp model/nic/commands.hpp model/collective/program.hpp)
if(WEFT_PROGRAMS)
  list(APPEND headers sysc/tlm/backend.hpp sysc/tlm/blocks.hpp sysc/tlm/socket_bus.hpp)
endif()
foreach(header ${headers})
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft/${folder})
endforeach()

install(FILES tb/dpi/weft_dpi.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft)

# What must be built before an install.
add_custom_target(weft_installed)

# weft_install_libraries(EXPORT FOLDER name...) installs each weft_NAME as Weft::NAME.
function(weft_install_libraries export folder)
  foreach(name ${ARGN})
    set_target_properties(weft_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS weft_${name} EXPORT ${export} DESTINATION ${folder}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft)
    add_dependencies(weft_installed weft_${name})
  endforeach()
endfunction()
weft_install_libraries(Weft ${CMAKE_INSTALL_LIBDIR} ${public_libraries} collective)

set(data ${CMAKE_INSTALL_DATADIR}/weft)
install(DIRECTORY rtl examples machines DESTINATION ${data} PATTERN __pycache__ EXCLUDE
        PATTERN examples/CMakeLists.txt EXCLUDE)
install(DIRECTORY tb/dpi/sv/ DESTINATION ${data}/dpi)
install(DIRECTORY docs DESTINATION ${data})
install(FILES README.md LICENSE DESTINATION ${data})
install(FILES CHANGELOG.md DESTINATION ${data})
install(FILES cmake/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weft)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Weft)
install(EXPORT Weft NAMESPACE Weft:: FILE WeftTargets.cmake DESTINATION ${package})
configure_package_config_file(cmake/WeftConfig.cmake.in WeftConfig.cmake
                              INSTALL_DESTINATION ${package} PATH_VARS data)
# What was written against a release works with every later one.
write_basic_package_version_file(WeftConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/WeftConfig.cmake ${PROJECT_BINARY_DIR}/WeftConfigVersion.cmake
        DESTINATION ${package})

# Its paths start from its own place, so the package may be unpacked anywhere.
foreach(folder LIBDIR INCLUDEDIR DATADIR)
  file(RELATIVE_PATH to_${folder} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
       ${CMAKE_INSTALL_FULL_${folder}})
  string(REGEX REPLACE "/$" "" to_${folder} ${to_${folder}})
endforeach()
configure_file(cmake/weft-dpi.pc.in weft-dpi.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft-dpi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(WEFT_PROGRAMS)
  # An export of their own, so that only who asks for them needs SystemC.
  weft_install_libraries(WeftTlm ${CMAKE_INSTALL_LIBDIR} tlm tlm_rtl)
  get_property(engines DIRECTORY tb PROPERTY BUILDSYSTEM_TARGETS)
  list(FILTER engines INCLUDE REGEX "^weft_(tb|verilator|(mmu|nic|ocs)_(rtl|port)_.*)$")
  list(TRANSFORM engines REPLACE "^weft_" "")
  weft_install_libraries(WeftTlm ${CMAKE_INSTALL_LIBDIR}/weft ${engines})
  install(EXPORT WeftTlm NAMESPACE Weft:: FILE WeftTlmTargets.cmake DESTINATION ${package})
  install(FILES cmake/SystemC.cmake DESTINATION ${package})

  install(TARGETS weft)
  add_dependencies(weft_installed weft)
  if(TARGET weft-board-sim)
    add_dependencies(weft_installed weft-board-sim)
    install(TARGETS weft-board-sim)
  endif()
  install(FILES scripts/completion.sh RENAME weft
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_CONTACT "The Weft authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "IP for an AI cluster's data path, and its simulator")
set(CPACK_PACKAGE_DESCRIPTION
    "A Link MMU, a NIC rate limiter and an optical circuit switch scheduler,
as SystemVerilog, golden models and drivers, and the weft command.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libfmt-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "bash-completion, libsystemc-dev, openmpi-bin, pkg-config, verilator, zlib1g-dev")
include(CPack)

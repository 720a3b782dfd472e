# Makes the target PkgConfig::SystemC, for the build and for those who find the installed package.

find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc>=2.3.3)

# SystemC links only with code that claims the C++ standard that it was built with, which it spells
# in the name of one of its symbols.
list(GET SystemC_LINK_LIBRARIES 0 systemc_library)
file(STRINGS ${systemc_library} api_symbol REGEX "sc_api_version_[0-9_]+_cxx[0-9]+L" LIMIT_COUNT 1)
if(NOT api_symbol MATCHES "_cxx([0-9]+L)")
  message(FATAL_ERROR "${systemc_library}: cannot tell which C++ standard it was built with")
endif()
target_compile_definitions(PkgConfig::SystemC INTERFACE SC_CPLUSPLUS=${CMAKE_MATCH_1})

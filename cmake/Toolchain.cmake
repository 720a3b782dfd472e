# Compiler settings, and the function that declares a folder's library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)  # inside a project that chose no build type
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(WEFT_CCACHE ccache)
if(WEFT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${WEFT_CCACHE})
endif()

# Some compilers link every library named, as GCC does with sanitizers. SystemC would then ask for
# an sc_main in a program that has no use for it.
add_link_options(-Wl,--as-needed)

find_package(fmt REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/Sanitize.cmake)

# Our own code is held to these warnings; Verilator's output is not.
function(weft_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers $<$<BOOL:${WEFT_WERROR}>:-Werror>)
endfunction()

# weft_library(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
function(weft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC weft_core ${arg_PUBLIC} PRIVATE fmt::fmt ${arg_PRIVATE})
  weft_warnings(${name})
  weft_sanitized_build(${name} weft_library_headers)
endfunction()

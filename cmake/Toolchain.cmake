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

# Most of a small file's time goes to its headers, so a target's files are compiled a few at a time.
# Names in their unnamed namespaces must therefore differ.
function(weft_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  # GCC takes an included source file for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# For a target with like names for each block: only the files that start alike go together.
function(weft_unity_by_block target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(files ${target} SOURCES)
  foreach(file ${files})
    if(file MATCHES "^(mmu|nic|ocs)_")
      set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()

# weft_registry(TARGET FOLDER) adds each file of the folder to the target, and lists them in
# FOLDER.inc as WEFT_ENTRY(fat_tree, "fat-tree").
function(weft_registry target folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(entries "")
  foreach(file ${files})
    get_filename_component(stem ${file} NAME_WE)
    string(REPLACE "_" "-" name ${stem})
    string(APPEND entries "WEFT_ENTRY(${stem}, \"${name}\")\n")
  endforeach()
  get_filename_component(list ${folder} NAME)
  file(CONFIGURE OUTPUT ${list}.inc CONTENT "${entries}")
  target_sources(${target} PRIVATE ${files})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# weft_library(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
function(weft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC weft_core ${arg_PUBLIC} PRIVATE fmt::fmt ${arg_PRIVATE})
  weft_warnings(${name})
  weft_unity(${name})
  weft_sanitized_build(${name} weft_library_headers)
endfunction()

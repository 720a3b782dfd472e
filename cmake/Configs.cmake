# Reads a block's named configurations, which the RTL, the model and synthesis all share.

# The parameters that a file may leave out, with their defaults. They are last in the model's struct.
set(WEFT_mmu_OPTIONAL LinePages=0 StreamLines=0 NpaBits=57 SpaBits=56 Parity=0)

# weft_read_configs(BLOCK [file...]) reads rtl/BLOCK/configs/*.cfg and the files given. It sets
# WEFT_<BLOCK>_CONFIG_NAMES, sets WEFT_<BLOCK>_CONFIG_<name> to a list of Parameter=value, and
# writes the model's list to generated/BLOCK_named_configs.inc.
function(weft_read_configs block)
  set(folder ${PROJECT_SOURCE_DIR}/rtl/${block}/configs)
  # Every file sets the other parameters that fpga.cfg does, and the model's struct has that order.
  file(STRINGS ${folder}/fpga.cfg parameters REGEX "^[A-Za-z]")
  list(TRANSFORM parameters REPLACE "=.*" "")
  foreach(default ${WEFT_${block}_OPTIONAL})
    string(REGEX REPLACE "=.*" "" parameter ${default})
    list(REMOVE_ITEM parameters ${parameter})
    list(APPEND parameters ${parameter})
  endforeach()

  set(names "")
  set(initializers "")
  foreach(file ${folder}/tiny.cfg ${folder}/fpga.cfg ${folder}/paper.cfg ${ARGN})
    get_filename_component(file ${file} ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})
    get_filename_component(name ${file} NAME_WLE)
    if(NOT name MATCHES "^[a-z][a-z0-9_]*$" OR name IN_LIST names)
      message(FATAL_ERROR "${file}: the name must be new, and made of a-z, 0-9 and _")
    endif()
    if(NOT EXISTS ${file})
      message(FATAL_ERROR "${file}: no such file (a relative path starts at ${PROJECT_SOURCE_DIR})")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})

    file(STRINGS ${file} lines REGEX "^[ \t]*[^# \t]")
    list(TRANSFORM lines REPLACE "[ \t\r]|#.*" "")
    set(assignments "")
    set(values "")
    foreach(parameter ${parameters})
      set(found ${lines})
      list(FILTER found INCLUDE REGEX "^${parameter}=")
      set(default ${WEFT_${block}_OPTIONAL})
      list(FILTER default INCLUDE REGEX "^${parameter}=")
      set(number "[1-9][0-9]*")
      if(default)
        set(number "0|${number}")
        if(NOT found)
          set(found ${default})
        endif()
      endif()
      if(NOT found MATCHES "^${parameter}=(${number})$")
        message(FATAL_ERROR "${file}: needs exactly one line ${parameter}=NUMBER")
      endif()
      list(APPEND values ${CMAKE_MATCH_1})
      list(APPEND assignments ${found})
      list(REMOVE_ITEM lines ${found})
    endforeach()
    if(lines)
      message(FATAL_ERROR "${file}: found '${lines}'; allowed: ${parameters}")
    endif()

    list(APPEND names ${name})
    list(JOIN values ", " values)
    string(APPEND initializers "NamedConfig{\"${name}\", {${values}}},\n")
    set(WEFT_${block}_CONFIG_${name} ${assignments} PARENT_SCOPE)
  endforeach()

  set(WEFT_${block}_CONFIG_NAMES ${names} PARENT_SCOPE)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${block}_named_configs.inc
       CONTENT "${initializers}")
endfunction()

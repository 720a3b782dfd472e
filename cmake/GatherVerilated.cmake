# Gathers Verilator's files in FOLDER, whose names are not known beforehand, into two that are:
# hot.cpp runs in every cycle, and cold.cpp runs once or only while waves are recorded.
#
# A condition that names one of RARE is marked unlikely, so that the compiler moves its code aside.

file(GLOB sources RELATIVE ${FOLDER} ${FOLDER}/V*.cpp)
set(hot "")
set(cold "")
foreach(source ${sources})
  if(source MATCHES "__(Slow|Syms|Trace|ConstPool)")
    string(APPEND cold "#include \"${source}\"\n")
  else()
    if(RARE)
      file(READ ${FOLDER}/${source} code)
      string(REGEX REPLACE "if (\\([^\n]*(${RARE})[^\n]*\\)) {\n" "if (VL_UNLIKELY\\1) {\n" code "${code}")
      file(WRITE ${FOLDER}/${source} "${code}")
    endif()
    string(APPEND hot "#include \"${source}\"\n")
  endif()
endforeach()
file(WRITE ${FOLDER}/hot.cpp "${hot}")
file(WRITE ${FOLDER}/cold.cpp "${cold}")

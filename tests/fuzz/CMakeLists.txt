# Every build compiles the targets, so that they keep up with the readers.
weft_library(weft_fuzz_targets SOURCES targets.cpp PRIVATE weft_formats)
target_compile_options(weft_fuzz_targets PRIVATE -O0)

if(WEFT_FUZZ)
  add_executable(weft-fuzz targets.cpp)
  target_link_libraries(weft-fuzz PRIVATE weft_formats fmt::fmt -fsanitize=fuzzer)
endif()

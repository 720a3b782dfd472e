# Every build compiles the targets, so that they keep up with the readers.
set(sources entry.cpp format_targets.cpp run_targets.cpp)
set(readers weft_cli weft_formats weft_sweep)
weft_library(weft_fuzz_targets SOURCES ${sources} PRIVATE ${readers})
target_compile_options(weft_fuzz_targets PRIVATE -O0)

if(WEFT_FUZZ)
  add_executable(weft-fuzz ${sources})
  target_link_libraries(weft-fuzz PRIVATE ${readers} fmt::fmt -fsanitize=fuzzer)
  target_compile_options(weft_cli PRIVATE -O1)
  # These come with the settings, and hardly run.
  foreach(library cluster experiments flow packet pages report repro store sysc tb topology torus)
    target_compile_options(weft_${library} PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
  endforeach()
endif()

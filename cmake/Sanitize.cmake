# With WEFT_SANITIZE, everything is built under ASan and UBSan, and the first finding ends a program.

if(WEFT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -g1 -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  # An index beyond a container's size may still be inside its allocation, where ASan cannot see it.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

if(WEFT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

# weft_sanitized_build(TARGET GROUP [HEADERS header...] [LIBRARIES library...]) makes instrumented
# code compile sooner. The targets of a GROUP share one precompiled copy of the headers.
function(weft_sanitized_build target group)
  if(NOT WEFT_SANITIZE)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "HEADERS;LIBRARIES")
  if(NOT TARGET ${group})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
    add_library(${group} OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
    target_link_libraries(${group} PRIVATE fmt::fmt ${arg_LIBRARIES})
    target_compile_options(${group} PRIVATE -Og)
    weft_warnings(${group})
    target_precompile_headers(${group} PRIVATE <algorithm> <cmath> <deque> <filesystem> <functional>
      <map> <memory> <optional> <random> <span> <string> <vector> <fmt/format.h> ${arg_HEADERS})
  endif()
  # A target that then asks for -O0 reads the headers as usual.
  target_compile_options(${target} PRIVATE -Og $<$<CXX_COMPILER_ID:GNU>:-Wno-invalid-pch>)
  target_precompile_headers(${target} REUSE_FROM ${group})
endfunction()

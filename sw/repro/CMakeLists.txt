find_package(Boost 1.81 REQUIRED)

weft_library(weft_repro
  SOURCES checkpoint_claims.cpp claim.cpp mlcc_claims.cpp spectra_claims.cpp translation_claims.cpp
          trivance_claims.cpp verdicts.cpp
  PUBLIC weft_report Boost::headers
  PRIVATE weft_formats)
# The time goes to the runs, so these are compiled for a quick build.
target_compile_options(weft_repro PRIVATE -O0)

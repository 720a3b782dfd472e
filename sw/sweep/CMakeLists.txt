find_package(Boost 1.81 REQUIRED)

weft_library(weft_sweep
  SOURCES folder.cpp grid.cpp part.cpp ranks.cpp rows.cpp rows_shown.cpp workers.cpp
  PUBLIC weft_report
  PRIVATE weft_formats Boost::headers)
target_compile_options(weft_sweep PRIVATE -O1)

if(WEFT_MPI)
  # Only the C interface is used.
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "")
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
  target_link_libraries(weft_sweep PRIVATE MPI::MPI_CXX)
  target_compile_definitions(weft_sweep PUBLIC WEFT_HAS_MPI)
endif()

weft_library(weft_mmu_model SOURCES config.cpp model.cpp golden/l2.cpp golden/line_tlb.cpp
  golden/mshr_file.cpp golden/register_file.cpp golden/shared_part.cpp golden/station.cpp
  golden/walkers.cpp)
target_include_directories(weft_mmu_model PRIVATE ${PROJECT_BINARY_DIR}/generated)

weft_library(weft_mmu_model SOURCES config.cpp)
target_include_directories(weft_mmu_model PRIVATE ${PROJECT_BINARY_DIR}/generated)

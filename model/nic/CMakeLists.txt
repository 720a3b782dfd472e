weft_library(weft_nic_model SOURCES config.cpp)
target_include_directories(weft_nic_model PRIVATE ${PROJECT_BINARY_DIR}/generated)

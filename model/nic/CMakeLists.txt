weft_library(weft_nic_model SOURCES config.cpp model.cpp golden/constants.cpp golden/dcqcn.cpp
  golden/fixed_point.cpp golden/flow_table.cpp golden/job.cpp golden/register_file.cpp
  golden/scheduler.cpp golden/window.cpp)
target_include_directories(weft_nic_model PRIVATE ${PROJECT_BINARY_DIR}/generated)

weft_library(weft_nic_model SOURCES config.cpp model.cpp golden/constants.cpp golden/dcqcn.cpp
  golden/fixed_point.cpp golden/flow_table.cpp golden/job.cpp golden/register_file.cpp
  golden/scheduler.cpp golden/window.cpp)
target_include_directories(weft_nic_model PRIVATE ${PROJECT_BINARY_DIR}/generated)
# As one unit, an event's whole way is inlined. Vector loads of what was just stored word by word
# would stall it.
set_target_properties(weft_nic_model PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(weft_nic_model PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

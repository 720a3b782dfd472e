find_package(Boost 1.81 REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

weft_library(weft_formats
  SOURCES cells.cpp chakra.cpp chakra_files.cpp chakra_groups.cpp
          flow_file.cpp grid.cpp matrix_entry.cpp matrix_file.cpp matrix_grid.cpp
          matrix_labels.cpp matrix_list.cpp matrix_npy.cpp matrix_pairs.cpp msccl.cpp msccl_blocks.cpp
          msccl_lowering.cpp msccl_writer.cpp names.cpp number.cpp quantity.cpp table.cpp
          text_file.cpp translate_files.cpp xml.cpp
          exact_number.cpp header.cpp matrix_totals.cpp
  PUBLIC weft_checkpoint weft_driver weft_workloads
  PRIVATE Boost::headers pugixml::pugixml ZLIB::ZLIB)
target_include_directories(weft_formats SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
target_sources(weft_formats PRIVATE entries.cpp entries_json.cpp entries_toml.cpp json_library.cpp)
target_sources(weft_formats PRIVATE chakra_message.cpp chakra_omissions.cpp
                                    msccl_parser.cpp msccl_runtime.cpp)
target_link_libraries(weft_formats PRIVATE tomlplusplus::tomlplusplus)

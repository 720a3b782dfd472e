find_package(Boost 1.81 REQUIRED)
find_package(Iconv REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

weft_library(weft_formats
  SOURCES cells.cpp chakra.cpp chakra_files.cpp chakra_groups.cpp chakra_message.cpp
          chakra_omissions.cpp chakra_writer.cpp model_config.cpp nccl_log.cpp
          checksum.cpp entries.cpp entries_json.cpp entries_toml.cpp
          exact_number.cpp flow_file.cpp grid.cpp header.cpp json_library.cpp matrix_entry.cpp
          matrix_file.cpp matrix_grid.cpp matrix_labels.cpp matrix_list.cpp matrix_npy.cpp
          matrix_pairs.cpp matrix_totals.cpp msccl.cpp msccl_blocks.cpp msccl_lowering.cpp
          msccl_parser.cpp msccl_runtime.cpp msccl_writer.cpp names.cpp number.cpp quantity.cpp
          table.cpp text_file.cpp translate_files.cpp xml.cpp
  PUBLIC weft_checkpoint weft_driver weft_workload
  PRIVATE Boost::headers Iconv::Iconv pugixml::pugixml tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_include_directories(weft_formats SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})

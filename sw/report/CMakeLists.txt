find_package(Boost 1.81 REQUIRED)
find_file(WEFT_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, which every report carries")

set(assets ${WEFT_CHART_JS} html/plots.js html/page.css)
set(asset_names chart_library plots_script style_sheet)
foreach(name file IN ZIP_LISTS asset_names assets)
  file(READ ${file} ${name})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
configure_file(html/assets.cpp.in assets.cpp @ONLY)

set(pages html/checkpoint_pages.cpp html/cluster_page.cpp html/mmu_pages.cpp html/nic_pages.cpp
          html/model_pages.cpp html/ocs_page.cpp calibration_report.cpp goodput_report.cpp
          model_json.cpp model_table.cpp)
# They are compiled for a quick build.
weft_library(weft_pages SOURCES ${pages} PRIVATE weft_experiments weft_formats Boost::headers)
target_compile_options(weft_pages PRIVATE -O0)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp PROPERTIES COMPILE_OPTIONS -w)

weft_library(weft_report
  SOURCES collective_table.cpp json.cpp json_document.cpp nic_table.cpp ocs_table.cpp rows.cpp
          table.cpp checkpoint_json.cpp checkpoint_table.cpp replay_report.cpp
          cluster_json.cpp cluster_table.cpp trace.cpp html/figures.cpp html/page.cpp
          ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
  PUBLIC weft_checkpoint weft_experiments weft_pages
  PRIVATE weft_formats Boost::headers)
set_source_files_properties(json_document.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_pages PRIVATE weft_report)

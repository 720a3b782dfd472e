add_library(weft_core INTERFACE)
target_include_directories(weft_core INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(weft_core INTERFACE cxx_std_20)

weft_library(weft_settings SOURCES setting.cpp)

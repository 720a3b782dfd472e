find_package(Python3 3.11 QUIET)
if(Python3_FOUND)
  add_test(NAME Signoff COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/signoff_test.py)
  set_tests_properties(Signoff PROPERTIES TIMEOUT 120
                       ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts)
endif()

find_package(Python3 3.11 QUIET)
if(Python3_FOUND)
  add_test(NAME Crossings
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/crossings_test.py)
  set_tests_properties(Crossings PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/constraints)
endif()

# Tests of the program from outside, in Python. Debian's modules belong to Debian's Python, which may not be first in PATH.
function(has_modules result python)
  execute_process(COMMAND ${python} -c "import jsonschema, yaml" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(BERTH_PYTHON python3 HINTS /usr/bin VALIDATOR has_modules REQUIRED)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME System.${name} COMMAND ${BERTH_PYTHON} -B -m unittest -v ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(System.${name} PROPERTIES ENVIRONMENT BERTH_BUILD=${PROJECT_BINARY_DIR}
    SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()
# Each of these installs from the build folder, which writes there.
set_tests_properties(System.test_docs System.test_install PROPERTIES RESOURCE_LOCK install)
# The longest, so it starts first.
set_tests_properties(System.test_crashes PROPERTIES COST 1000)

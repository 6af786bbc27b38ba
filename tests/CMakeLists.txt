find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests are quicker to compile than to optimise.
add_compile_options(-O0)

add_library(test_support STATIC support/fixtures.cpp support/traces.cpp)
find_package(ZLIB REQUIRED)
target_link_libraries(test_support PUBLIC stagescope_model GTest::gmock ZLIB::ZLIB)

file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS model/*.cpp model/*.c)
add_executable(model_tests ${model_sources})
target_link_libraries(model_tests PRIVATE test_support stagescope_c GTest::gtest_main rapidcheck)
set_source_files_properties(model/trace/c_api_test.c PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(model_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")
add_test(NAME model COMMAND model_tests --gtest_brief=1)
set_tests_properties(model PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=40")

if(STAGESCOPE_FUZZ)
  file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
  foreach(source ${fuzzers})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE stagescope_model -fsanitize=fuzzer)
  endforeach()
endif()

if(NOT STAGESCOPE_WINDOW)
  return()
endif()

set(python ${PROJECT_SOURCE_DIR}/build/venv/bin/python)
find_package(Qt6 REQUIRED COMPONENTS Test)
file(GLOB window_sources CONFIGURE_DEPENDS views/*.cpp)
add_executable(window_tests ${window_sources})
target_link_libraries(window_tests PRIVATE test_support stagescope_window Qt6::Test)
precompile_widgets(window_tests)
target_precompile_headers(window_tests PRIVATE <gmock/gmock.h> <QTest>)
add_test(NAME window COMMAND window_tests --gtest_brief=1)
set_tests_properties(window PROPERTIES ENVIRONMENT "TEST_PYTHON=${python};STAGESCOPE=$<TARGET_FILE:stagescope>")

find_package(benchmark REQUIRED)
add_executable(table_bench EXCLUDE_FROM_ALL bench/table_bench.cpp)
target_compile_options(table_bench PRIVATE -O2)
target_link_libraries(table_bench PRIVATE stagescope_views benchmark::benchmark)

# The command line is tested from Python, where the real Daffodil is at hand.
file(GLOB scripts CONFIGURE_DEPENDS app/test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND ${python} -B -m pytest ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "STAGESCOPE=$<TARGET_FILE:stagescope>")
endforeach()

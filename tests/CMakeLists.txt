# A file NAME_test.c defines `Suite *NAME_suite(void)` and becomes the CTest test NAME.
file(GLOB_RECURSE SUITE_SOURCES CONFIGURE_DEPENDS *_test.c)
file(GLOB SUPPORT_SOURCES CONFIGURE_DEPENDS support/*.c)
set(SUITE_LIST "")
foreach(source ${SUITE_SOURCES})
  string(REGEX REPLACE ".*/(.*)_test\\.c" "\\1" name ${source})
  string(APPEND SUITE_LIST "SUITE(${name})\n")
  add_test(NAME ${name} COMMAND dmatile_tests ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
file(CONFIGURE OUTPUT suites.inc CONTENT "${SUITE_LIST}")

add_library(test_support STATIC ${SUPPORT_SOURCES})
target_include_directories(test_support PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(test_support PUBLIC DMATILE_PROGRAM="${PROJECT_BINARY_DIR}/dmatile")
target_compile_options(test_support PUBLIC -O1 -Wall)
target_link_libraries(test_support PUBLIC dmatile_library PkgConfig::CHECK)

add_executable(dmatile_tests ${SUITE_SOURCES})
target_link_libraries(dmatile_tests PRIVATE test_support dmatile_shared Threads::Threads)

add_executable(library-example ${PROJECT_SOURCE_DIR}/docs/library-example.c)
target_compile_options(library-example PRIVATE ${STRICT_WARNINGS})
target_link_libraries(library-example PRIVATE dmatile_shared)

# Built on request, as by: cmake --build build --target model_error
foreach(program fit_model freeze model_error plan_cost program_error step_cost tune_quality)
  add_executable(${program} EXCLUDE_FROM_ALL benchmarks/${program}.c)
  target_link_libraries(${program} PRIVATE test_support)
endforeach()

add_subdirectory(fuzz)
add_subdirectory(sweep)

# The cost of a step or a plan is that in the program, so it is measured on the same optimised code.
if(TARGET hot_code)
  target_link_libraries(plan_cost PRIVATE hot_code)
  target_link_libraries(step_cost PRIVATE hot_code)
endif()

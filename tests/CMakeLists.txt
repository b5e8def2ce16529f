find_package(Catch2 2.13 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 2.x was not found, so there is no zero_tests target")
  return()
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp e2e/*.cpp)
add_executable(zero_tests ${test_sources})
group_by_folder(zero_tests)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(zero_tests zero)
target_include_directories(zero_tests PRIVATE .)
target_link_libraries(zero_tests PRIVATE zero_lib Catch2::Catch2)
# Optimising test code triples its compile time and buys nothing.
target_compile_options(zero_tests PRIVATE -O0)
set_target_properties(zero_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
                            "ZERO_BINARY=\"${PROJECT_BINARY_DIR}/zero\";ZERO_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

# Objects only, for the linter and for scripts/fuzz, which links each with libFuzzer.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_link_libraries(fuzz_targets PRIVATE zero_lib)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD OFF)

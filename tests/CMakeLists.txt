find_package(Catch2 2.13 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 2.x was not found, so there is no zero_tests target")
  return()
endif()

file(GLOB test_sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp e2e/*.cpp)
add_executable(zero_tests ${test_sources})
add_dependencies(zero_tests zero)
target_include_directories(zero_tests PRIVATE .)
target_link_libraries(zero_tests PRIVATE zero_lib Catch2::Catch2)
# Optimising test code triples its compile time and buys nothing.
target_compile_options(zero_tests PRIVATE -O0)
set_target_properties(zero_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
                            "ZERO_BINARY=\"${PROJECT_BINARY_DIR}/zero\";ZERO_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

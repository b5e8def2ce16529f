cmake_minimum_required(VERSION 3.22)
project(zero VERSION 0.11.0 LANGUAGES CXX)

option(ZERO_WERROR "Treat warnings as errors" OFF)
option(ZERO_UNITY "Compile each directory as one file" ON)
option(ZERO_SANITIZE "Build with AddressSanitizer and UBSan, linked dynamically as they require" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)

# Aggregates are initialised by member name, and the members left out take their defaults.
add_compile_options(-Wall -Wextra -Wshadow=local -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections -fstack-protector-strong
                    $<$<BOOL:${ZERO_WERROR}>:-Werror>)
# GCC 12 sees overlapping copies in std::string concatenation where there are none (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(ZERO_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # With a message for each of UBSan's checks the binary is three times as large, and slow to build and to fork. A trap
  # gets its stack trace from AddressSanitizer.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fsanitize-undefined-trap-on-error>)
  # Relocating the sanitizers' tables would be most of the time that a short run takes.
  add_link_options(-fsanitize=address,undefined -no-pie)
endif()

find_program(MOLD mold)
if(MOLD AND NOT CMAKE_BUILD_TYPE STREQUAL Release)
  add_link_options(-fuse-ld=mold)
endif()

# A release is optimised for size, so that it starts sooner and in less memory. These are optimised for speed,
# since every byte of a stream, a file or a log goes through them.
set(hot_directories base mask model net protocol scan session tools usage workspace)

# Each directory is compiled as one file. That is several times faster than a file at a time, which
# instantiates nlohmann::json again and again. File-local names must be unique in a directory.
function(group_by_directory target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE relative)
    cmake_path(GET relative PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER ${directory} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ZERO_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS context program_options url)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(MBEDTLS_INCLUDE_DIR mbedtls/ssl.h REQUIRED)
foreach(name IN ITEMS mbedtls mbedx509 mbedcrypto re2 pcre2-8 utf8proc seccomp gumbo cmark-gfm-extensions cmark-gfm yaml-cpp
    csv z)
  find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
  list(APPEND archives ${${name}_ARCHIVE})
endforeach()

# The tables of models become one string literal.
foreach(table IN ITEMS models_added models)
  file(READ lib/config/${table}.tsv rows)
  string(APPEND model_rows "${rows}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lib/config/${table}.tsv)
endforeach()
file(CONFIGURE OUTPUT generated/model_rows.inc CONTENT "R\"rows(@model_rows@)rows\"sv" @ONLY)

file(GLOB_RECURSE lib_sources CONFIGURE_DEPENDS lib/*.cpp)
set(hot_sources ${lib_sources})
list(JOIN hot_directories "|" hot_pattern)
list(FILTER hot_sources INCLUDE REGEX "/lib/(${hot_pattern})/[^/]+$")
list(REMOVE_ITEM lib_sources ${hot_sources})
add_library(zero_hot OBJECT ${hot_sources})
add_library(zero_lib STATIC ${lib_sources})
target_compile_options(zero_lib PRIVATE $<$<CONFIG:Release>:-Os>)
foreach(target IN ITEMS zero_hot zero_lib)
  group_by_directory(${target})
  # Asio would otherwise also include the older Boost.Coroutine, which is another library to link.
  target_compile_definitions(${target} PRIVATE BOOST_ASIO_DISABLE_BOOST_COROUTINE)
  target_include_directories(${target} PUBLIC lib)
  target_include_directories(${target} SYSTEM PUBLIC ${MBEDTLS_INCLUDE_DIR})
  target_link_libraries(${target} PUBLIC nlohmann_json::nlohmann_json PRIVATE Boost::context Boost::url ${archives})
endforeach()
target_include_directories(zero_lib PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_sources(zero_lib PRIVATE $<TARGET_OBJECTS:zero_hot>)
set_source_files_properties(lib/base/version.cpp PROPERTIES COMPILE_DEFINITIONS ZERO_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE cmd_sources CONFIGURE_DEPENDS cmd/*.cpp)
add_executable(zero ${cmd_sources})
group_by_directory(zero)
target_compile_options(zero PRIVATE $<$<CONFIG:Release>:-Os>)
target_include_directories(zero PRIVATE cmd ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(zero PRIVATE zero_lib Boost::program_options)
# Of each template's copies the linker keeps the first, and that should be one which is optimised for speed.
target_link_options(zero PRIVATE $<TARGET_OBJECTS:zero_hot>)
if(NOT ZERO_SANITIZE)
  target_link_options(zero PRIVATE -static -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
  # See cmd/unwinding.cpp.
  target_link_options(zero PRIVATE -Wl,--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
endif()

set(note_commit ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/scripts/cmake/commit.cmake)
execute_process(COMMAND ${note_commit} WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
add_custom_target(commit COMMAND ${note_commit} BYPRODUCTS generated/commit.hpp COMMENT "Noting the commit" VERBATIM)
add_dependencies(zero commit)

include(scripts/cmake/install.cmake)
add_subdirectory(tests EXCLUDE_FROM_ALL)

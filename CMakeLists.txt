cmake_minimum_required(VERSION 3.21)
# LLVM's package runs checks that need a C compiler.
project(IliVerify VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A verifier for ILI, the middle-end IR of Classic Flang")

option(ILI_BUILD_TOOL "Build the ili-verify command" ${PROJECT_IS_TOP_LEVEL})
option(ILI_BUILD_TESTS "Build the tests, which need Catch2" OFF)
option(ILI_BUILD_BENCHMARKS "Build the library benchmark, which needs Google Benchmark" OFF)
option(ILI_BUILD_FUZZERS "Build the libFuzzer targets, which need Clang" OFF)
option(ILI_WERROR "Make compiler warnings errors" OFF)
set(ILI_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${ILI_WERROR}>:-Werror>)
if(ILI_SANITIZE)
  # The library has no RTTI, which the vptr check needs.
  add_compile_options(-fsanitize=${ILI_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ILI_SANITIZE})
endif()
if(ILI_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(LLVM REQUIRED CONFIG)
if(LLVM_VERSION_MAJOR LESS 14)
  message(FATAL_ERROR "LLVM 14 or later is needed; found ${LLVM_VERSION}. Set LLVM_DIR.")
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(nlohmann_json 3.9 REQUIRED)

include(GNUInstallDirs)
include(cmake/IliSources.cmake)

# What the library's own headers under lib/ need. The public ones need nothing.
add_library(ili-internal INTERFACE)
target_include_directories(ili-internal INTERFACE "${ILI_LIB_DIR}")
target_include_directories(ili-internal SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(ili-internal INTERFACE LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
target_link_libraries(ili-internal INTERFACE Boost::headers nlohmann_json::nlohmann_json)

add_library(ili STATIC ${ILI_IR_SOURCES} ${ILI_CHECK_SOURCES} ${ILI_DUMP_SOURCES}
  ${ILI_COMPARE_SOURCES} ${ILI_TEXT_SOURCES} ${ILI_JSON_SOURCES} ${ILI_PLUGIN_SOURCES})
add_library(IliVerify::ili ALIAS ili)
ili_configure_library(ili)
target_compile_features(ili PUBLIC cxx_std_17)
target_include_directories(ili PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(ili PRIVATE "$<BUILD_INTERFACE:ili-internal>")

if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  # Listed here for the linter; examples/api is a project of its own.
  add_executable(ili-example EXCLUDE_FROM_ALL examples/api/BuildAndVerify.cpp)
  target_link_libraries(ili-example PRIVATE ili)
  add_executable(ili-dump-example EXCLUDE_FROM_ALL examples/api/CheckDump.cpp
    examples/api/ForkRules.cpp)
  target_link_libraries(ili-dump-example PRIVATE ili)
endif()
if(ILI_BUILD_TOOL)
  add_subdirectory(tools/ili-verify)
endif()
if(ILI_BUILD_BENCHMARKS)
  add_subdirectory(tools/benchmarks)
endif()
if(ILI_BUILD_FUZZERS)
  add_subdirectory(tools/fuzzers)
endif()
if(ILI_BUILD_TESTS)
  add_subdirectory(tools/generators)
  add_subdirectory(unittests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

find_package(Catch2 REQUIRED)
if(Catch2_VERSION VERSION_LESS 2.13)
  message(FATAL_ERROR "Catch2 2.13 or later is needed; found ${Catch2_VERSION}")
endif()

# Built as flang2 is, and with nothing but our public headers.
add_library(ili-mock-host OBJECT Plugin/MockHost.cpp)
set_target_properties(ili-mock-host PROPERTIES CXX_STANDARD 11)
target_compile_options(ili-mock-host PRIVATE -fno-exceptions -fno-rtti)
target_include_directories(ili-mock-host PRIVATE . "${PROJECT_SOURCE_DIR}/include")

file(GLOB tests CONFIGURE_DEPENDS */*.cpp)
list(FILTER tests EXCLUDE REGEX "/(Main|MockHost)\\.cpp$")
add_executable(ili-tests ${tests})
# One unity file for each directory.
foreach(test IN LISTS tests)
  string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" directory "${test}")
  set_source_files_properties("${test}" PROPERTIES UNITY_GROUP ${directory})
endforeach()
target_include_directories(ili-tests PRIVATE .)
target_link_libraries(ili-tests PRIVATE ili ili-internal ili-mock-host)
target_compile_definitions(ili-tests PRIVATE
  ILI_CATCH_MAJOR=${Catch2_VERSION_MAJOR}
  ILI_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ILI_BINARY_DIR="$<TARGET_FILE_DIR:ili-verify>")
if(ILI_SANITIZE)
  target_compile_definitions(ili-tests PRIVATE ILI_SANITIZED)
endif()
# Optimising the tests' own code takes longer than running it.
target_compile_options(ili-tests PRIVATE -O0)
set_target_properties(ili-tests PROPERTIES UNITY_BUILD ${ILI_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
set_source_files_properties(Plugin/CrashTest.cpp Plugin/SymbolizerTest.cpp PROPERTIES
  COMPILE_OPTIONS -g1 SKIP_UNITY_BUILD_INCLUSION ON)
if(Catch2_VERSION_MAJOR GREATER_EQUAL 3)
  target_link_libraries(ili-tests PRIVATE Catch2::Catch2WithMain)
else()
  target_sources(ili-tests PRIVATE Support/Main.cpp)
  set_source_files_properties(Support/Main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(ili-tests PRIVATE Catch2::Catch2)
endif()
add_dependencies(ili-tests ili-verify)

add_test(NAME unit COMMAND ili-tests "~[shared]~[large]~[.]")
add_test(NAME large COMMAND ili-tests "[large]")

# These need the corpus beside the checkout.
add_test(NAME shared COMMAND ili-tests "[shared]")
if(NOT EXISTS "${PROJECT_SOURCE_DIR}/../shared/corpus")
  set_tests_properties(shared PROPERTIES DISABLED ON)
endif()

add_test(NAME flang COMMAND ili-tests "[flang]")
if(NOT DEFINED ENV{ILI_FLANG_x86_64})
  set_tests_properties(flang PROPERTIES DISABLED ON)
endif()

if(NOT ILI_SANITIZE)
  add_test(NAME package COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/Command/package-test.sh"
    "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
endif()

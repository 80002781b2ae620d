# The sources that this project's build and a Flang build both compile.

set(ILI_LIB_DIR "${CMAKE_CURRENT_LIST_DIR}/../lib")
get_filename_component(ILI_LIB_DIR "${ILI_LIB_DIR}" ABSOLUTE)

function(ili_sources variable)
  set(patterns ${ARGN})
  list(TRANSFORM patterns PREPEND "${ILI_LIB_DIR}/")
  file(GLOB found CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

ili_sources(ILI_IR_SOURCES Support/*.cpp IR/*.cpp Semantics/*.cpp)
ili_sources(ILI_SEMANTICS_SOURCES Semantics/*.cpp)
# Compiled as one unit, so that the rules are inlined into the loops that run them.
ili_sources(ILI_CHECK_SOURCES Target/*.cpp Analysis/*.cpp Rules/*.cpp Verify/*.cpp)
ili_sources(ILI_DUMP_SOURCES Dump/*.cpp)
ili_sources(ILI_TEXT_SOURCES Report/*.cpp)
ili_sources(ILI_PLUGIN_SOURCES Plugin/*.cpp)
ili_sources(ILI_COMPARE_SOURCES Compare/*.cpp)
ili_sources(ILI_JSON_SOURCES Report/*Json.cpp Report/Sarif.cpp Report/Compar*.cpp)
list(REMOVE_ITEM ILI_TEXT_SOURCES ${ILI_JSON_SOURCES})

# Only LLVM's headers are used, so there is no LLVM library whose ABI must match.
set(ILI_DEFINITIONS LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
set(ILI_OPTIONS
  -fno-exceptions -fno-rtti -fstrict-aliasing
  -fno-semantic-interposition -ffunction-sections -fdata-sections
  # The opcode tables are computed at compile time.
  "$<$<CXX_COMPILER_ID:GNU>:-fconstexpr-ops-limit=1000000000>"
  "$<$<CXX_COMPILER_ID:Clang,AppleClang>:-fconstexpr-steps=100000000>")

set(ILI_FORK_RULES "" CACHE STRING "Source files that register further rules, as absolute paths")
option(ILI_UNITY_BUILD "Compile each layer of the library as one unit" ON)

# Sets up a library that holds the sources above.
function(ili_configure_library target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD ${ILI_UNITY_BUILD}
    UNITY_BUILD_MODE GROUP)
  foreach(layer SEMANTICS CHECK DUMP COMPARE TEXT JSON PLUGIN)
    set_source_files_properties(${ILI_${layer}_SOURCES}
      TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${layer})
  endforeach()
  target_include_directories(${target} PRIVATE "${ILI_LIB_DIR}")
  target_compile_definitions(${target} PRIVATE ${ILI_DEFINITIONS})
  target_compile_options(${target} PRIVATE ${ILI_OPTIONS})
endfunction()

# The plugin without lib/Flang. The further arguments are LLVM's include directories.
function(ili_add_plugin_library own_headers)
  add_library(ili-plugin STATIC ${ILI_IR_SOURCES} ${ILI_CHECK_SOURCES} ${ILI_DUMP_SOURCES}
    ${ILI_TEXT_SOURCES} ${ILI_PLUGIN_SOURCES})
  ili_configure_library(ili-plugin)
  # Flang's flags ask for C++11, and with -Werror; the later flag wins. An LLVM tree sets
  # the property, whose flag comes later still.
  target_compile_options(ili-plugin PRIVATE -std=c++17 -w)
  set_target_properties(ili-plugin PROPERTIES CXX_STANDARD 17)
  target_include_directories(ili-plugin PRIVATE "${own_headers}")
  target_include_directories(ili-plugin SYSTEM PRIVATE ${ARGN})
  target_link_libraries(ili-plugin PRIVATE Boost::headers)
endfunction()

# Builds ili-verify into Classic Flang's flang2, in place of its verify.cpp. Give
# this to the CMake run of Flang, or of an LLVM tree that holds it, and edit none
# of Flang's files:
#
#   -DCMAKE_PROJECT_INCLUDE=<this directory>/FlangPlugin.cmake

# CMake includes this file after each project(). The first call encloses the others.
include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "The ili-verify plugin needs CMake 3.21 or later")
endif()
# Flang asks for the policies of a much older CMake.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# The hooks use ELF's weak aliases, GCC's attributes, /proc, and glibc's on_exit() and
# constructor arguments.
function(ili_require_supported_host)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_QUIET TRUE)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(reason "this build is for ${CMAKE_SYSTEM_NAME}")
  elseif(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$")
    set(reason "the C++ compiler is '${CMAKE_CXX_COMPILER_ID}'")
  else()
    check_cxx_source_compiles("#include <features.h>
      #if !defined(__GLIBC__) || defined(__UCLIBC__) || !defined(__ELF__)
      #error
      #endif
      int main() {}" ILI_HOST_HAS_GLIBC)
    if(ILI_HOST_HAS_GLIBC)
      return()
    endif()
    unset(ILI_HOST_HAS_GLIBC CACHE)
    set(reason "the C library of this build is not glibc")
  endif()
  message(FATAL_ERROR "ili-verify: the plugin needs Linux, glibc, and GCC or Clang, but "
    "${reason}. Build Flang without it, and run the ili-verify command on dumps (-q 10 2).")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/IliSources.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FlangRewrites.cmake")
# The path in a checkout. An installed package overrides it in InstalledPaths.cmake.
set(ILI_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../include")
include("${CMAKE_CURRENT_LIST_DIR}/InstalledPaths.cmake" OPTIONAL)
# Before Flang's directories are added, so that the imported target is visible in them.
# A failure is reported later, after the more basic requirements.
find_package(Boost 1.74 CONFIG QUIET)

include("${CMAKE_CURRENT_LIST_DIR}/FlangFacts.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FlangHooks.cmake")

# Sets variable to the root of the Git repository that contains flang2's source directory,
# or to Flang's root if there is none.
function(ili_find_root variable directory)
  file(REAL_PATH "${directory}/../../.." flang_root)
  set(root "${flang_root}")
  while(NOT EXISTS "${root}/.git" AND NOT root STREQUAL "/")
    cmake_path(GET root PARENT_PATH root)
  endwhile()
  if(NOT EXISTS "${root}/.git")
    set(root "${flang_root}")
  endif()
  set(${variable} "${root}" PARENT_SCOPE)
endfunction()

function(ili_attach_to_flang)
  ili_require_supported_host()
  if(NOT TARGET Boost::headers)
    message(FATAL_ERROR "ili-verify: the plugin needs the headers of Boost 1.74 or later. "
      "Install them (libboost-dev), or set Boost_DIR.")
  endif()
  if(NOT TARGET flang2)
    message(FATAL_ERROR "ili-verify: this build has no flang2 target to attach to")
  endif()

  get_target_property(directory flang2 SOURCE_DIR)
  get_target_property(sources flang2 SOURCES)
  if(NOT "verify.cpp" IN_LIST sources)
    message(FATAL_ERROR "ili-verify: this flang2 has no verify.cpp to replace")
  endif()
  list(REMOVE_ITEM sources verify.cpp)
  ili_hook_flang("${directory}" ${sources})
  ili_list_bridged_opcodes("${directory}" "${CMAKE_BINARY_DIR}/ili-bridged.def")

  # flang2's include directories contain LLVM's headers.
  ili_add_plugin_library("${ILI_INCLUDE_DIR}" "$<TARGET_PROPERTY:flang2,INCLUDE_DIRECTORIES>")

  # The adapter is compiled as one of flang2's sources, with its include directories. A
  # fork's rules are included first, so that Flang's macros do not affect them.
  set(unit "${CMAKE_BINARY_DIR}/ili-verify.cpp")
  set(includes ${ILI_FORK_RULES} Flang/FlangHost.cpp
    Flang/FlangSymbols.cpp Flang/FlangCallees.cpp Flang/FlangStorage.cpp
    Flang/Adapter.cpp)
  list(TRANSFORM includes REPLACE "(.+)" "#include \"\\1\"\n")
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT "${unit}" CONTENT "@includes@" @ONLY)
  # One section, so that the linker keeps the functions that only a debugger calls.
  # With -fPIE, it accesses Flang's globals without the GOT.
  ili_get_frame_options(frame_options)
  set(options -std=c++17 -w ${ILI_OPTIONS} -fPIE -fno-function-sections ${frame_options})
  get_directory_property(architecture DIRECTORY "${directory}" DEFINITION TARGET_ARCHITECTURE)
  ili_find_root(root "${directory}")
  get_target_property(binary_directory flang2 BINARY_DIR)
  set(definitions ${ILI_DEFINITIONS} "ILI_FLANG_TARGET=\"${architecture}\""
    "ILI_FLANG_ROOT=\"${root}\"" "ILI_FLANG2_SOURCE_DIR=\"${directory}\""
    "ILI_FLANG2_BINARY_DIR=\"${binary_directory}\"" ILI_HAS_BRIDGE_HOOK=${ILI_HAS_BRIDGE_HOOK})
  set_source_files_properties("${unit}" TARGET_DIRECTORY flang2 PROPERTIES
    COMPILE_DEFINITIONS "${definitions}"
    COMPILE_OPTIONS "${options}"
    INCLUDE_DIRECTORIES "${ILI_INCLUDE_DIR};${ILI_LIB_DIR};${CMAKE_BINARY_DIR}")

  set_property(TARGET flang2 PROPERTY SOURCES ${sources} "${unit}")
  set_property(TARGET flang2 APPEND PROPERTY LINK_LIBRARIES ili-plugin Boost::headers)

  ili_attach_rewrite_checks("${unit}")
  message(STATUS "ili-verify is attached to flang2; turn it on with -x 160 2")
endfunction()

# flang2 is defined later in the run.
cmake_language(DEFER CALL ili_attach_to_flang)
cmake_policy(POP)

# Builds the plugin's library as a Flang build does, but without Flang. The adapter
# in lib/Flang is left out, since it needs Flang's headers.
cmake_minimum_required(VERSION 3.21)
project(IliPluginAlone C CXX)

include(../../../cmake/IliSources.cmake)
find_package(LLVM REQUIRED CONFIG)
find_package(Boost 1.74 REQUIRED CONFIG)

# Flang's own flags, and those of an LLVM tree around it.
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-std=c++11 -fno-exceptions -fno-rtti)
ili_add_plugin_library("${CMAKE_CURRENT_LIST_DIR}/../../../include" ${LLVM_INCLUDE_DIRS})

# Linking all of it shows that it needs no other library.
add_library(ili-plugin-whole SHARED ${ILI_FORK_RULES})
set_target_properties(ili-plugin-whole PROPERTIES CXX_STANDARD 17)
target_include_directories(ili-plugin-whole PRIVATE ../../../include)
target_link_libraries(ili-plugin-whole PRIVATE
  -Wl,--no-undefined -Wl,--whole-archive ili-plugin -Wl,--no-whole-archive)

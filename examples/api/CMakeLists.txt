cmake_minimum_required(VERSION 3.21)
project(IliExample CXX)

if(ILI_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(IliVerify GIT_REPOSITORY "${ILI_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(IliVerify)
else()
  find_package(IliVerify REQUIRED)
endif()

add_executable(build-and-verify BuildAndVerify.cpp)
target_link_libraries(build-and-verify PRIVATE IliVerify::ili)

add_executable(check-dump CheckDump.cpp ForkRules.cpp)
target_link_libraries(check-dump PRIVATE IliVerify::ili)

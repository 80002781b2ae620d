// The messages of cmake/FlangPlugin.cmake for a build that it cannot attach to.
#include "Support/Files.h"
#include "Support/Findings.h"

namespace ili::test {

TEST_CASE_METHOD(TempDirectory,
                 "configuring names what the plugin's host lacks", "[large]") {
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.21)\nproject(Flang CXX)\n");
  write("musl/features.h", "");
  const auto [Option, Expected] = GENERATE(table<std::string, std::string>(
      {{"-DCMAKE_SYSTEM_NAME=FreeBSD", "this build is for FreeBSD"},
       {"-DCMAKE_CXX_FLAGS=-I$PWD/musl", "is not glibc"},
       {"", "no flang2 target"}}));
  // CMake wraps its messages.
  CHECK(contains(run("cmake -S . -B build -DCMAKE_PROJECT_INCLUDE=" +
                     quotePath(getProjectPath("cmake/FlangPlugin.cmake")) +
                     " " + Option + " 2>&1 | tr -s ' \\n' ' '")
                     .Out,
                 Expected));
}

} // namespace ili::test

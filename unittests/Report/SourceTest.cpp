#include "ili/Report/Source.h"

#include "Support/Catch.h"
#include "Support/Files.h"

namespace ili::test {
namespace {

struct SourceFixture : TempDirectory {
  std::string getLine(const std::string &Name, int32_t Line) {
    Diagnostic D;
    D.File = getPath("a.ili").string();
    D.Location.SourceFile = Name;
    D.Location.SourceLine = Line;
    return Sources.getSourceLine(D).value_or("none");
  }

  SourceFiles Sources;
};

} // namespace

TEST_CASE_METHOD(SourceFixture, "source lines are numbered by line markers",
                 "[source]") {
  write("pp.f90", "# 1 \"src/a.F90\"\nfirst\n"
                  "# 1 \"a.h\" 1\nincluded\nincluded\n"
                  "# 20 \"src/a.F90\" 2\ntwentieth\n#line 30\nthirtieth\n");
  CHECK(getLine("pp.f90", 1) == "first");
  CHECK(getLine("pp.f90", 2) == "none");
  CHECK(getLine("pp.f90", 20) == "twentieth");
  CHECK(getLine("pp.f90", 30) == "thirtieth");

  write("plain.F90", "\xEF\xBB\xBF"
                     "first\r\n#define N 10\r\nthird\r\n");
  CHECK(getLine("plain.F90", 1) == "first");
  CHECK(getLine("plain.F90", 3) == "third");
}

TEST_CASE_METHOD(SourceFixture, "alternating source files are each read once",
                 "[source]") {
  write("a.f90", "source\n");
  write("a.inc", "include\n");
  REQUIRE(getLine("a.f90", 1) == "source");
  REQUIRE(getLine("a.inc", 1) == "include");
  // A second read would see these.
  write("a.f90", "changed\n");
  write("a.inc", "changed\n");
  CHECK(getLine("a.f90", 1) == "source");
  CHECK(getLine("a.inc", 1) == "include");
}

} // namespace ili::test

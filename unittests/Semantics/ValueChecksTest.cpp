// Tests which line of the compiler a wrong rewrite is attributed to, and the
// mechanism that wraps the compiler's functions.
#include "Plugin/ValueChecks.h"

#include "Support/Files.h"
#include "Support/Findings.h"

namespace ili::test {
namespace {

std::string formatFrames(const CreationSite &Site) {
  std::string Out;
  for (const CodeFrame &Frame : Site.Frames)
    Out += Frame.Function + ':' + std::to_string(Frame.Line) + ' ';
  return Out;
}

} // namespace

TEST_CASE("a wrong rewrite is attributed to the code that chose the result") {
  const TempDirectory Root;
  const std::string Sources = "tools/flang2/flang2exe/";
  fs::create_directories(Root.getPath(Sources));
  Root.write(Sources + "iliutil.cpp", R"(addarth(ILI *ilip)
{
      case IL_IADD:
  case IL_IADD:
}
  case IL_ISUB:
)");
  Root.write(Sources + "exp_ftn.cpp",
             "#line 100\nexp_ac(int opc)\n{\n  case IM_EQ:\n}\n");
  RewriteLocator Locator(Root.getPath("").string());
  const CreationSite Stack{{{"addarth", Sources + "iliutil.cpp", 900},
                            {"exp_ac", Sources + "exp_ftn.cpp", 700}},
                           ""};
  const HookCallSite Addili{{}, Op::IADD};
  const HookCallSite Expander{{}, Op::Invalid, "exp_ac", "EQ"};

  CHECK(formatFrames(Locator.locate(Addili, Stack, false)) ==
        "addarth:900 exp_ac:700 ");
  // A folded constant, or an existing node, is attributed to the opcode's case.
  CHECK(formatFrames(Locator.locate(Addili, Stack, true)) ==
        "addarth:4 exp_ac:700 ");
  CHECK(formatFrames(Locator.locate(Addili, {}, false)) == "addarth:4 ");
  CHECK(formatFrames(Locator.locate({{}, Op::ISUB}, {}, false)) ==
        "addarth:1 ");
  CHECK(formatFrames(Locator.locate(Expander, Stack, false)) == "exp_ac:700 ");
  CHECK(formatFrames(Locator.locate(Expander, {}, false)) == "exp_ac:102 ");
  CHECK(Locator.locate(Expander, {}, false).Ilm == "EQ");
  CHECK(RewriteLocator(Root.getPath("absent").string())
            .locate(Addili, {}, false)
            .Frames.empty());
}

TEST_CASE("a wrapped function is called once in LTO and Debug builds",
          "[large]") {
  const std::string Options = GENERATE(
      "-DCMAKE_BUILD_TYPE=Release -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
      "-DCMAKE_CXX_FLAGS='-O2 -flto'", "-DCMAKE_BUILD_TYPE=Debug");
  const TempDirectory Project;
  Project.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
project(model CXX)
set(ILI_LIB_DIR "${ILI_ROOT}/lib")
include("${ILI_ROOT}/cmake/FlangRewrites.cmake")
add_executable(flang2 iliutil.cpp wrapper.cpp)
target_include_directories(flang2 PRIVATE .)
ili_wrap_function(iliutil.cpp addili)
)");
  Project.write("iliutil.h", "struct ILI { int opc; };\nint addili(ILI *);\n");
  Project.write("iliutil.cpp",
                R"(int addili(ILI *Request) { return Request->opc; }
int main() { ILI Request{20}; return addili(&Request); }
)");
  // The program exits with 21 if the wrapper and the stock function each run
  // once.
  Project.write("wrapper.cpp", R"(#include "iliutil.h"
int stock_addili(ILI *);
volatile int CallCount;
int addili(ILI *Request) { return CallCount++ ? 100 : stock_addili(Request) + 1; }
)");
  const CommandResult Result = Project.run(
      "cmake -S . -B build -DILI_ROOT=" + quotePath(getProjectPath("")) + ' ' +
      Options + " && cmake --build build && build/flang2");
  CAPTURE(Options, Result.Out, Result.Err);
  CHECK(Result.Status == 21);
}

} // namespace ili::test

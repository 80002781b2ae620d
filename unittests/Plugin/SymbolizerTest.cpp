// This file is built with line tables, as flang2's files are.
#include "Plugin/CreationSiteResolver.h"
#include "Support/Catch.h"
#include "Support/Files.h"

#include <llvm/ADT/ScopeExit.h>

namespace ili::test {
namespace {

constexpr SourceTree ProjectTree = {ILI_SOURCE_DIR, ILI_SOURCE_DIR,
                                    ILI_SOURCE_DIR};

const char *getMockIlmName(uint32_t Opcode) {
  return Opcode != 0 ? "IADD" : "";
}

[[gnu::noinline]] void captureStack(CallStack &Stack, const void *Limit) {
  Stack.capture(__builtin_frame_address(0), Limit);
}

[[gnu::noinline]] void allocateNode(CallStack &Stack, const void *Limit) {
  captureStack(Stack, Limit);
}

constexpr uint32_t RequestLine = __LINE__ + 2;
[[gnu::noinline]] void requestNode(CallStack &Stack, const void *Limit) {
  allocateNode(Stack, Limit);
}

/// Resolves \p Stack with an empty PATH, so that addr2line cannot be started.
CreationSite resolveWithoutAddr2line(CreationSiteResolver &Resolver,
                                     const CallStack &Stack) {
  // NOLINTBEGIN(concurrency-mt-unsafe): the tests have one thread.
  const std::string SavedPath = std::getenv("PATH");
  const auto RestorePath =
      llvm::make_scope_exit([&] { setenv("PATH", SavedPath.c_str(), 1); });
  setenv("PATH", "/nonexistent", 1);
  // NOLINTEND(concurrency-mt-unsafe)
  return Resolver.resolve(Stack);
}

} // namespace

TEST_CASE("a captured stack resolves to each caller below the limit",
          "[plugin]") {
  CallStack Stack{{}, 1};
  requestNode(Stack, __builtin_frame_address(0));
  const uint32_t CallerLine = __LINE__ - 1;
  CHECK(Stack.ReturnAddresses[2] == 0);
  // An address outside the executable is ignored.
  Stack.ReturnAddresses[2] = Stack.ReturnAddresses[0] ^ 0x40000000;

  CreationSiteResolver Resolver(ProjectTree, getMockIlmName);
  const CreationSite &Site = Resolver.resolve(Stack);
  REQUIRE(Site.Frames.size() == 2);
  CHECK(Site.Frames[0].Function.find("requestNode") != std::string::npos);
  CHECK(Site.Frames[0].File == "unittests/Plugin/SymbolizerTest.cpp");
  CHECK(Site.Frames[0].Line == RequestLine);
  CHECK(Site.Frames[1].Line == CallerLine);
  CHECK(Site.Ilm == "IADD");
  CHECK(Resolver.takeWarning() == nullptr);
}

TEST_CASE_METHOD(TempDirectory,
                 "a second compile reads its lines from the cache",
                 "[plugin]") {
  CallStack Stack{};
  requestNode(Stack, __builtin_frame_address(0));
  const auto Resolve = [&](bool HasAddr2line) {
    CreationSiteResolver Resolver(ProjectTree, getMockIlmName);
    Resolver.setCacheDirectory(getPath("."));
    const CreationSite Site = HasAddr2line
                                  ? Resolver.resolve(Stack)
                                  : resolveWithoutAddr2line(Resolver, Stack);
    CHECK((Resolver.takeWarning() != nullptr) == Site.Frames.empty());
    return Site.Frames;
  };
  // A failure to run addr2line is not cached.
  CHECK(Resolve(false).empty());
  const std::vector<CodeFrame> Expected = Resolve(true);
  REQUIRE(Expected.size() == 2);
  CHECK(Expected[0].Line == RequestLine);
  CHECK(Resolve(false) == Expected);

  // A file that is not a cache is neither used nor replaced.
  REQUIRE(run("echo notes > $(ls .lines-*)").Status == 0);
  CHECK(Resolve(true) == Expected);
  CHECK(run("cat .lines-*").Out == "notes\n");
}

TEST_CASE_METHOD(TempDirectory,
                 "a remapped debug path is found in the source tree",
                 "[plugin]") {
  write("repo/flang/tools/flang2/expand.cpp", "");
  write("repo/flang/tools/shared/error.c", "");
  REQUIRE(run("mkdir build && ln -s ../repo/flang/tools/shared/error.c "
              "build/error.cpp")
              .Status == 0);
  const std::string Root = fs::canonical(getPath("repo"));
  const std::string Sources = Root + "/flang/tools/flang2";
  const std::string Build = getPath("build");
  const SourceTree Tree = {Root.c_str(), Sources.c_str(), Build.c_str()};
  for (const std::string &Path : std::vector<std::string>{
           Sources + "/expand.cpp", "./flang/tools/flang2/expand.cpp",
           "./obj/./tools/flang2/expand.cpp", "../../tools/flang2/expand.cpp",
           "/usr/src/flang-1.0/tools/flang2/expand.cpp", "expand.cpp"}) {
    CAPTURE(Path);
    CHECK(Tree.getRelativePath(Path) == "flang/tools/flang2/expand.cpp");
  }
  CHECK(Tree.getRelativePath("./obj/error.cpp") ==
        "flang/tools/shared/error.c");
  CHECK(Tree.getRelativePath("./tools/removed.cpp") == "tools/removed.cpp");
}

} // namespace ili::test

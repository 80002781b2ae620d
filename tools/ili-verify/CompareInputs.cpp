#include "CompareInputs.h"

#include "InputList.h"
#include "Support/StringUtils.h"
#include "ili/Compare/CompilePairing.h"
#include "ili/Dump/CompileRecord.h"

#include <filesystem>
#include <fstream>

namespace ili::tool {
namespace {

/// Reads the properties that follow a record's first line. Any other file is
/// identified by its path below \p Root.
CompileIdentity readCompileIdentity(const std::string &Path,
                                    const std::string &Root) {
  constexpr std::streamsize MaxLineBytes = 1 << 16;
  std::ifstream Stream(Path);
  std::string Line(MaxLineBytes, '\0');
  const auto ReadLine = [&] {
    Stream.getline(Line.data(), MaxLineBytes);
    return trim(llvm::StringRef(Line).take_front(Line.find('\0')));
  };
  const std::optional<CompileStart> Start = CompileStart::read(ReadLine());
  CompileRecord Record;
  while (Start && Record.parseProperty(ReadLine())) {
  }
  if (!Start || Record.PairingKey.empty())
    return {
        Path, std::filesystem::path(Path).lexically_relative(Root), {}, {}, {}};
  return {Path, Record.PairingKey,
          Record.Inputs.empty() ? "" : Record.Inputs[0].Hash, Record.Directory,
          Start->Source};
}

} // namespace

std::vector<ComparedItem>
listCompilePairs(const std::array<std::string, 2> &Paths,
                 BuildComparison &Result) {
  const bool IsBeforeDirectory = isDirectory(Paths[BeforeSide]);
  if (IsBeforeDirectory != isDirectory(Paths[AfterSide])) {
    const std::string &Other =
        Paths[IsBeforeDirectory ? AfterSide : BeforeSide];
    std::error_code Ignored;
    Result.Problems.push_back(
        {Other, 0,
         std::filesystem::exists(Other, Ignored)
             ? "it is not a directory, but the other input is"
             : "no such file or directory"});
    return {};
  }
  if (!IsBeforeDirectory)
    return {{Paths, {}, {}}};

  std::array<std::vector<CompileIdentity>, 2> Compiles;
  for (const ComparisonSide Side : ComparisonSides) {
    std::vector<ListedInput> Files = listInputs({Paths[Side]});
    removeDuplicateInputs(Files);
    for (const ListedInput &File : Files)
      if (File.Error)
        Result.Problems.push_back({File.Path, 0, *File.Error});
      else
        Compiles[Side].push_back(readCompileIdentity(File.Path, Paths[Side]));
  }
  std::vector<ComparedItem> Pairs;
  for (ComparedItem &Item : pairCompiles(Compiles))
    (Item.Files[BeforeSide].empty()  ? Result.UnpairedCompiles[AfterSide]
     : Item.Files[AfterSide].empty() ? Result.UnpairedCompiles[BeforeSide]
                                     : Pairs)
        .push_back(std::move(Item));
  return Pairs;
}

} // namespace ili::tool

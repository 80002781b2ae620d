#include "InputList.h"

#include "ili/Dump/CompileLines.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>

namespace ili::tool {
namespace {

/// The most bytes that are read for the header or the footer of a compile.
constexpr std::streamsize MaxLineBytes = 4096;

std::optional<CompileStart> readCompileHeader(const ListedInput &File) {
  // Reading from a pipe would consume its data.
  std::error_code Ignored;
  if (File.Path == "-" || !std::filesystem::is_regular_file(File.Path, Ignored))
    return std::nullopt;
  std::array<char, MaxLineBytes> FirstLine{};
  std::ifstream(File.Path).get(FirstLine.data(), MaxLineBytes);
  return CompileStart::read(FirstLine.data());
}

bool endsWithCompile(const ListedInput &File, const std::string &Id) {
  std::ifstream Stream(File.Path, std::ios::ate);
  Stream.seekg(std::max<std::streamoff>(0, Stream.tellg() -
                                               std::streampos(MaxLineBytes)));
  std::optional<CompileEnd> End;
  for (std::string Line; std::getline(Stream, Line);)
    End = CompileEnd::read(Line);
  return End && End->Id == Id;
}

} // namespace

void removeDuplicateInputs(std::vector<ListedInput> &Files) {
  if (Files.size() < 2)
    return;
  std::vector<std::optional<CompileStart>> Starts;
  std::map<std::string, CompileStart::FileKind> BestKinds;
  for (const ListedInput &File : Files)
    if (const auto &Start = Starts.emplace_back(readCompileHeader(File)))
      BestKinds[Start->Id] = std::max(BestKinds[Start->Id], Start->Kind);

  std::vector<ListedInput> UniqueFiles;
  for (size_t Index = 0; Index < Files.size(); ++Index)
    if (const auto &Start = Starts[Index];
        !Start || Start->Kind == BestKinds[Start->Id] ||
        !endsWithCompile(Files[Index], Start->Id))
      UniqueFiles.push_back(std::move(Files[Index]));
  Files = std::move(UniqueFiles);
}

} // namespace ili::tool

#include "Plugin/Invocation.h"

#include "Plugin/Symbolizer.h"
#include "Support/StringUtils.h"

#include <filesystem>
#include <fstream>
#include <set>

namespace ili {

/// An entry of a file table is a line `fihx:N ... LENGTH:PATH`.
std::vector<std::string> readIlmFileTable(const std::string &IlmFile,
                                          size_t MaxCount) {
  std::vector<std::string> Paths;
  std::set<std::string> Seen;
  // Reading a pipe would take the compiler's input.
  if (std::error_code Ignored;
      !std::filesystem::is_regular_file(IlmFile, Ignored))
    return Paths;
  std::ifstream Ilm(IlmFile);
  for (std::string Text; Paths.size() < MaxCount && std::getline(Ilm, Text);)
    for (llvm::StringRef Line = Text.rfind("fihx:", 0) == 0 ? Text.c_str() : "";
         !Line.empty();) {
      takeUntil(Line, ' ');
      llvm::StringRef Path = Line;
      const std::optional<size_t> Length =
          parseNumber<size_t>(takeUntil(Path, ':'));
      if (Path.empty() || Length != Path.size())
        continue;
      if (Seen.insert(Path.str()).second)
        Paths.push_back(Path.str());
      break;
    }
  return Paths;
}

Invocation describeInvocation(const char *const *Arguments, const char *IlmFile,
                              const char *FallbackSource) {
  static const std::string Program = getExecutablePath();
  Invocation Compile;
  std::error_code Error;
  Compile.Directory = std::filesystem::current_path(Error);
  if (Error)
    Compile.Directory = ".";
  Compile.IlmFile = IlmFile != nullptr ? IlmFile : "";
  Compile.Source = FallbackSource != nullptr ? FallbackSource : "";
  // flang2 discards the source's path, and -fn may have only the base name.
  for (const std::string &Path : readIlmFileTable(Compile.IlmFile, 1))
    Compile.Source = Path;
  Compile.Arguments.push_back({Argument::Option, Program.c_str()});
  for (++Arguments; *Arguments != nullptr; ++Arguments) {
    const std::string_view Previous = Arguments[-1];
    Argument::ArgumentKind Kind = Argument::Option;
    if (*Arguments == IlmFile || Previous == "-stbfile")
      Kind = Argument::Input;
    else if (Previous == "-asm" || Previous == "-fopenmp-targets-asm")
      Kind = Argument::Output;
    Compile.Arguments.push_back({Kind, *Arguments});
  }
  return Compile;
}

std::string getCanonicalOptions(const Invocation &Compile) {
  const std::vector<Argument> &Arguments = Compile.Arguments;
  const auto GetSpelling = [&](size_t Index) -> std::string_view {
    return Index < Arguments.size() ? Arguments[Index].Spelling : "";
  };
  std::string Options;
  for (size_t Index = 1; Index < Arguments.size(); ++Index) {
    const std::string_view Word = GetSpelling(Index);
    if (Word == "-fn") {
      ++Index;
    } else if ((Word == "-x" || Word == "-y") &&
               GetSpelling(Index + 1) == "160") {
      Index += 2;
    } else if (Word == "-cmdline") {
      // Only the driver's command line shows the macros that flang1 was given.
      for (llvm::StringRef Rest = GetSpelling(++Index); !Rest.empty();) {
        const llvm::StringRef Macro =
            llvm::StringRef(takeWord(Rest)).take_until([](char Char) {
              return Char == '/' || Char == '\'';
            });
        if (Macro.take_front(2) == "-D" || Macro.take_front(2) == "-U")
          Options.append(" ").append(Macro);
      }
    } else if (Arguments[Index].Kind == Argument::Option) {
      Options.append(" ").append(Word);
    }
  }
  return Options.erase(0, 1);
}

} // namespace ili

#include "Plugin/PluginOptions.h"

#include "Support/StringUtils.h"
#include "ili/Dump/CreationSiteTable.h"

#include <cstring>

#include <getopt.h>
#include <wordexp.h>

namespace ili {

/// Returns an error message on failure. This uses getopt, because CLI11 needs
/// exceptions and flang2 is built without them.
static std::optional<std::string>
parseArguments(const std::vector<OptionSpec> &Specs, int Count,
               char **Arguments) {
  constexpr int FirstCode = 256;
  std::vector<option> Table;
  Table.reserve(Specs.size() + 1);
  for (const OptionSpec &Spec : Specs)
    Table.push_back(
        {Spec.Name, Spec.ValueName != nullptr ? required_argument : no_argument,
         nullptr, FirstCode + static_cast<int>(Table.size())});
  Table.push_back({});

  optind = 0;
  for (int Index = 1; Index < Count; Index = optind) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the compiler has one thread.
    const int Code = getopt_long(Count, Arguments, "+:", Table.data(), nullptr);
    if (Code == ':')
      return std::string(Arguments[Index]) + " needs a value";
    if (Code < FirstCode) {
      std::string Message = quoteWord(Arguments[Index]) +
                            " is not an option of the plugin; its options are";
      for (const OptionSpec &Spec : Specs)
        Message.append(" --").append(Spec.Name);
      return Message;
    }
    const OptionSpec &Spec = Specs[Code - FirstCode];
    if (const auto Message = Spec.Parse(optarg != nullptr ? optarg : ""))
      return std::string("--") + Spec.Name + ": " + *Message;
  }
  return std::nullopt;
}

static std::optional<std::string>
parseCommandLine(const std::vector<OptionSpec> &Specs, std::string Line) {
  // A CI configuration may spread the options over several lines.
  for (char *Char = Line.data();
       (Char = std::strpbrk(Char, "\r\n")) != nullptr;)
    *Char = ' ';
  // wordexp() takes about 100 instructions a character, which for a long
  // --disable list is 3% of the stock verifier's cost.
  if (std::strpbrk(Line.c_str(), "\"'\\`$~*?[{}()<>|&;#\t") == nullptr) {
    std::vector<char *> Arguments = {Line.data()};
    char *Position = nullptr;
    for (char *Word = strtok_r(Line.data(), " ", &Position); Word != nullptr;
         Word = strtok_r(nullptr, " ", &Position))
      Arguments.push_back(Word);
    Arguments.push_back(nullptr);
    return parseArguments(Specs, static_cast<int>(Arguments.size() - 1),
                          Arguments.data());
  }
  wordexp_t Words;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the compiler has one thread.
  if (wordexp(("flang2 " + Line).c_str(), &Words, WRDE_NOCMD | WRDE_UNDEF) != 0)
    return "cannot split the options into words; quote values as in a shell";
  auto Message =
      parseArguments(Specs, static_cast<int>(Words.we_wordc), Words.we_wordv);
  wordfree(&Words);
  return Message;
}

static OptionSpec::Parser makeStopParser(PluginOptions &Options) {
  return [&Options](const std::string &Value) -> std::optional<std::string> {
    llvm::StringRef Key = Value;
    Options.StopSerial = parseNumber<uint32_t>(takeUntil(Key, ':')).value_or(0);
    Options.StopKey = Key.str();
    if (Options.StopSerial != 0 &&
        parseCreationKey(std::string_view(Key).substr(Key.find('@') + 1)))
      return std::nullopt;
    return "expected a value that a finding prints, such as 3:n17, found " +
           quoteWord(Value);
  };
}

static OptionSpec::Parser makeAbsolutePathParser(std::string &Path) {
  return [&Path](const std::string &Value) -> std::optional<std::string> {
    if (Value.empty() || Value[0] == '/')
      return makePathParser(Path)(Value);
    return quoteWord(Value) + " is not an absolute path" +
           (Value[0] == '~' ? "; write $HOME for ~"
                            : ", and each compile may have another working "
                              "directory");
  };
}

std::optional<Problem> PluginOptions::parse(Host &Compiler, uint32_t Flags) {
  ChecksEveryPhase = (Flags & PluginFlag::EveryPhase) != 0;
  WritesSnapshots = (Flags & PluginFlag::Snapshots) != 0;
  Strict = (Flags & PluginFlag::Strict) != 0;
  TrapsAtInvalidNodes = (Flags & PluginFlag::Trap) != 0;
  if (const char *Path = Compiler.getEnvironment("ILI_VERIFY_WAIVERS");
      Path != nullptr && *Path != '\0')
    WaiverFiles.emplace_back(Path);
  if (const char *Path = Compiler.getEnvironment("ILI_VERIFY_BASELINE"))
    BaselineFile = Path;
  const char *Line = Compiler.getEnvironment(OptionsVariable);
  if (Line == nullptr || *Line == '\0')
    return std::nullopt;

  std::vector<OptionSpec> Specs = getOptionSpecs(*this);
  Specs.insert(
      Specs.end(),
      {{"report-dir", "DIR", "", makeAbsolutePathParser(ReportDirectory)},
       {"record-all", nullptr, "", makeFlagParser(RecordsAll)},
       {"stop-at", "UNIT", "", makeStopParser(*this)},
       {"every-phase", nullptr, "", makeFlagParser(ChecksEveryPhase)},
       {"snapshots", nullptr, "", makeFlagParser(WritesSnapshots)}});
  if (std::optional<std::string> Message = parseCommandLine(Specs, Line))
    return Problem{OptionsVariable, 0, std::move(*Message)};
  if (RecordsAll && (ReportDirectory.empty() || !Routine.empty()))
    return Problem{OptionsVariable, 0,
                   "--record-all needs --report-dir, and excludes --routine"};
  return std::nullopt;
}

} // namespace ili

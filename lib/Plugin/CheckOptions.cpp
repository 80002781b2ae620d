#include "ili/Plugin/CheckOptions.h"

#include "Support/StringUtils.h"
#include "ili/Plugin/InputFile.h"

namespace ili {
namespace {

using ErrorMessage = std::optional<std::string>;

constexpr std::array<std::string_view, 4> LevelNames = {"block", "ilt",
                                                        "shallow", "deep"};
constexpr const char *LevelChoices = "block|ilt|shallow|deep";

} // namespace

OptionSpec::Parser makeFlagParser(bool &Flag) {
  return [&Flag](const std::string &) -> ErrorMessage {
    Flag = true;
    return std::nullopt;
  };
}

OptionSpec::Parser makePathParser(std::string &Path) {
  return [&Path](const std::string &Value) -> ErrorMessage {
    Path = Value;
    return Value.empty() ? ErrorMessage("the name is empty") : std::nullopt;
  };
}

OptionSpec::Parser makeRuleListParser(std::vector<Rule> &Rules,
                                      std::vector<std::string> *UnknownIds) {
  return [&Rules, UnknownIds](const std::string &Value) -> ErrorMessage {
    llvm::StringRef Ids = Value;
    do {
      const llvm::StringRef Id = trim(takeUntil(Ids, ','));
      if (const std::optional<Rule> RuleId = findRule(Id))
        Rules.push_back(*RuleId);
      else if (UnknownIds != nullptr && !Id.empty())
        UnknownIds->push_back(Id.str());
      else
        return "unknown rule " + quoteWord(Id) + "; see --list-rules";
    } while (!Ids.empty());
    return std::nullopt;
  };
}

std::vector<OptionSpec> getOptionSpecs(CheckOptions &Options) {
  return {
      {"level", LevelChoices, "How far to check (default: deep)",
       [&](const std::string &Value) -> ErrorMessage {
         if (findWord(LevelNames, Value, Options.CheckLevel))
           return std::nullopt;
         return quoteWord(Value) + " is not one of " + LevelChoices;
       }},
      {"routine", "NAME", "Check only this routine",
       makePathParser(Options.Routine)},
      {"strict", nullptr, "Use no built-in waivers",
       makeFlagParser(Options.Strict)},
      {"disable", "RULE", "Turn a rule off",
       makeRuleListParser(Options.Disabled, Options.AllowsUnknownRules
                                                ? &Options.DisabledUnknownRules
                                                : nullptr)},
      {"error", "RULE", "Make a rule's findings errors",
       makeRuleListParser(Options.RaisedToError)},
      {"waivers", "FILE", "Read a waiver file",
       [&](const std::string &Value) {
         return makePathParser(Options.WaiverFiles.emplace_back())(Value);
       }},
      {"baseline", "FILE",
       "Report only the findings that are not in this baseline",
       makePathParser(Options.BaselineFile)},
      {"no-fail", nullptr, "Report findings, but do not fail for them",
       makeFlagParser(Options.NoFail)}};
}

std::vector<std::string> CheckOptions::getPartialCheckOptions() const {
  std::vector<std::string> Spellings;
  if (CheckLevel != Level::Deep)
    Spellings.push_back(
        "--level=" + std::string(LevelNames[static_cast<size_t>(CheckLevel)]));
  if (!Routine.empty())
    Spellings.push_back("--routine=" + Routine);
  for (const Rule RuleId : Disabled)
    Spellings.push_back("--disable=" + std::string(getRuleInfo(RuleId).Id));
  for (const std::string &Id : DisabledUnknownRules)
    Spellings.push_back("--disable=" + Id);
  return Spellings;
}

std::optional<Problem> CheckOptions::load(Policy &Rules,
                                          Baseline &Accepted) const {
  constexpr size_t MaxListBytes = size_t{256} << 20;
  Rules.Strict = Strict;
  Rules.AllowsUnknownRules = AllowsUnknownRules;
  for (const Rule RuleId : Disabled)
    Rules.disable(RuleId);
  for (const Rule RuleId : RaisedToError)
    Rules.raiseToError(RuleId);
  for (const std::string &Path : WaiverFiles)
    if (auto Failure =
            parseFile(Path, MaxListBytes, [&](const std::string &Contents) {
              return Rules.addWaivers(Contents, Path);
            }))
      return Failure;
  if (BaselineFile.empty())
    return std::nullopt;
  return parseFile(
      BaselineFile, MaxListBytes,
      [&](const std::string &Contents) { return Accepted.read(Contents); });
}

} // namespace ili

// The options that the command and the plugin share.
#ifndef ILI_PLUGIN_CHECKOPTIONS_H
#define ILI_PLUGIN_CHECKOPTIONS_H

#include "ili/Report/Summary.h"
#include "ili/Verify/Baseline.h"

namespace ili {

struct CheckOptions {
  Level CheckLevel = Level::Deep;
  std::string Routine;
  bool Strict = false;
  std::vector<Rule> Disabled;
  std::vector<Rule> RaisedToError;
  std::vector<std::string> WaiverFiles;
  std::string BaselineFile;
  bool NoFail = false;
  /// See Policy::AllowsUnknownRules. If it is set before getOptionSpecs(),
  /// --disable also accepts such ids, and stores them in DisabledUnknownRules.
  bool AllowsUnknownRules = false;
  std::vector<std::string> DisabledUnknownRules;

  /// Returns the spellings of the options that prevent rules from running.
  std::vector<std::string> getPartialCheckOptions() const;
  /// Applies the options, and reads the waiver files and the baseline.
  std::optional<Problem> load(Policy &, Baseline &) const;
};

struct OptionSpec {
  /// Returns an error message if the value is invalid.
  using Parser = std::function<std::optional<std::string>(const std::string &)>;

  /// Without the two hyphens.
  const char *Name;
  /// Null for an option without a value.
  const char *ValueName;
  const char *Help;
  Parser Parse;
};

/// The parsers store into \p Options.
std::vector<OptionSpec> getOptionSpecs(CheckOptions &Options);

OptionSpec::Parser makeFlagParser(bool &Flag);
/// Rejects an empty value, so that an unset shell variable disables nothing.
OptionSpec::Parser makePathParser(std::string &Path);
/// Parses a comma-separated list of rule ids. An unknown id is an error, unless
/// there is a list \p UnknownIds to append it to.
OptionSpec::Parser
makeRuleListParser(std::vector<Rule> &Rules,
                   std::vector<std::string> *UnknownIds = nullptr);

} // namespace ili

#endif

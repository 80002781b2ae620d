#include "Options.h"

#include "Output.h"
#include "Support/StringUtils.h"
#include "ili/Report/Report.h"
#include "ili/Report/RuleReference.h"

#include <CLI/CLI.hpp>

namespace ili::tool {
namespace {

template <class Value>
CLI::Option *
addChoiceOption(CLI::App &App, const char *Name, Value &Storage,
                std::initializer_list<std::pair<const char *, Value>> Choices,
                const char *Help) {
  std::string ChoiceList;
  for (const auto &[Word, Choice] : Choices)
    ChoiceList.append(ChoiceList.empty() ? "" : "|").append(Word);
  const auto ParseChoice = [=, &Storage, AllChoices = std::vector(Choices)](
                               const std::string &Argument) {
    for (const auto &[Word, Choice] : AllChoices)
      if (Argument == Word)
        return void(Storage = Choice);
    throw CLI::ValidationError(Name, "'" + Argument + "' is not one of " +
                                         ChoiceList);
  };
  return App.add_option_function<std::string>(Name, ParseChoice, Help)
      ->type_name(ChoiceList);
}

/// Adds an option that may be repeated.
CLI::Option *addOption(CLI::App &App, const OptionSpec &Spec) {
  const std::string Name = std::string("--") + Spec.Name;
  const auto ParseValues = [=](const std::vector<std::string> &Values) {
    for (const std::string &Value : Values)
      if (const std::optional<std::string> Error = Spec.Parse(Value))
        throw CLI::ValidationError(Name, *Error);
  };
  if (Spec.ValueName == nullptr)
    return App.add_flag_callback(
        Name, [=] { ParseValues({""}); }, Spec.Help);
  return App
      .add_option_function<std::vector<std::string>>(Name, ParseValues,
                                                     Spec.Help)
      ->allow_extra_args(false)
      ->type_name(Spec.ValueName);
}

CLI::Option *addFileOption(CLI::App &App, const char *Name, std::string &Path,
                           const char *Help) {
  return App.add_option(Name, Path, Help)
      ->type_name("FILE")
      ->check([](const std::string &Argument) {
        std::string Unused;
        return makePathParser(Unused)(Argument).value_or("");
      });
}

void addInputOptions(CLI::App &App, Options &Opts) {
  App.add_option("PATH", Opts.Paths,
                 "Dumps, snapshots, directories of *.qdbg and *.ili, or -")
      ->type_name("");
  App.add_option("-j,--jobs", Opts.Jobs,
                 "Threads, at most 32 (default: one for each core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  auto *TargetOption = addChoiceOption(
      App, "--target", Opts.OpcodeTarget,
      {{"x86_64", Target::X86_64},
       {"aarch64", Target::AArch64},
       {"ppc64le", Target::PPC64LE},
       {"riscv64", Target::RISCV64}},
      "Accept only this target's opcodes in stock dumps (default: any)");
  addFileOption(
      App, "--opcodes", Opts.OpcodeFile,
      "Read the opcodes and the profile for stock dumps from a snapshot")
      ->excludes(TargetOption);
  App.add_option("--opt-level", Opts.OptLevel,
                 "The level at which stock dumps were compiled")
      ->type_name("N")
      ->check(CLI::Range(0, 4).description(""));
}

void addPolicyOptions(CLI::App &App, Options &Opts) {
  for (const OptionSpec &Spec : getOptionSpecs(Opts))
    addOption(App, Spec);
  App.add_flag("--unused-waivers", Opts.ListUnusedWaivers,
               "List the user's waivers that matched no finding");
}

void addOutputOptions(CLI::App &App, Options &Opts) {
  addChoiceOption(App, "--format", Opts.Format,
                  {{"text", ReportFormat::Text},
                   {"json", ReportFormat::Json},
                   {"sarif", ReportFormat::Sarif},
                   {"markdown", ReportFormat::Markdown}},
                  "Report format (default: text)");
  addChoiceOption(App, "--color", Opts.Color,
                  {{"auto", ColorMode::Auto},
                   {"always", ColorMode::Always},
                   {"never", ColorMode::Never}},
                  "Color (default: on a terminal, unless NO_COLOR is set)");
  App.add_option_function<uint64_t>(
         "--max-findings",
         [&](uint64_t Count) {
           Opts.MaxFindings = Count;
           Opts.HasMaxFindings = true;
         },
         "Findings of each severity in text (default: 50; 0 is all)")
      ->type_name("N");
  addFileOption(App, "-o,--output", Opts.OutputFile,
                "Write the output to FILE; a graph is rendered if it ends in "
                ".svg or .png");

  const std::array Modes = {
      addFileOption(App, "--write-baseline", Opts.NewBaselineFile,
                    "Accept all findings into a new baseline"),
      App.add_flag("--listing", Opts.PrintListing,
                   "Print whole routines, annotated with their findings"),
      App.add_flag("--expect", Opts.CheckExpectations,
                   "Compare the findings with 'expected-' comments"),
      App.add_flag("--compare", Opts.Compare,
                   "Compare two --record-all directories, snapshots or dumps"),
      App.add_flag("--reduce", Opts.Reduce,
                   "Print a minimal dump for the first most severe finding"),
      addChoiceOption(
          App, "--graph", Opts.Graph,
          {{"cfg", GraphKind::ControlFlow}, {"expr", GraphKind::Expression}},
          "Draw that finding's routine, or its statement")};
  for (size_t First = 0; First < Modes.size(); ++First)
    for (size_t Second = 0; Second < First; ++Second)
      Modes[First]->excludes(Modes[Second]);
  addOption(App, {"rule", "RULE", "Reduce or draw a finding of this rule",
                  makeRuleListParser(Opts.SelectedRules)});
  App.add_option("--statement", Opts.SelectedStatement,
                 "Reduce or draw at this statement")
      ->type_name("N");
}

void validateOptions(const Options &Opts) {
  if (Opts.Paths.empty())
    throw CLI::ValidationError("no input; give a dump, a directory or -");
  if (Opts.Format != ReportFormat::Text &&
      (Opts.isExtracting() || Opts.PrintListing || Opts.CheckExpectations))
    throw CLI::ValidationError(
        "--listing, --expect, --reduce and --graph require --format=text");
  if (Opts.Format == ReportFormat::Markdown && !Opts.Compare)
    throw CLI::ValidationError("--format=markdown requires --compare");
  if (Opts.Compare && Opts.Paths.size() != 2)
    throw CLI::ValidationError("--compare requires two paths: BEFORE AFTER");
  if (Opts.Compare &&
      (Opts.Format == ReportFormat::Sarif || !Opts.BaselineFile.empty()))
    throw CLI::ValidationError(
        "--compare supports neither --format=sarif nor --baseline");
  if (Opts.Compare && !Opts.Routine.empty())
    throw CLI::ValidationError("--compare does not support --routine");
  if (Opts.Compare && Opts.Paths[0] == "-" && Opts.Paths[1] == "-")
    throw CLI::ValidationError(
        "--compare can read only one path from standard input");
  if (!Opts.isExtracting() &&
      (!Opts.SelectedRules.empty() || Opts.SelectedStatement))
    throw CLI::ValidationError(
        "--rule and --statement require --reduce or --graph");
}

class HelpFormatter : public CLI::Formatter {
  /// Omits the list of options that each option excludes.
  std::string make_option_opts(const CLI::Option *Option) const override {
    return Option->get_type_size() != 0 ? " " + Option->get_type_name() : "";
  }
};

ExitStatus printMessage(const std::string &Message) {
  Output Out;
  Out.write(Message);
  return Out.close() ? Clean : NotChecked;
}

} // namespace

std::variant<Options, ExitStatus> parseOptions(int Argc, char **Argv) {
  Options Opts;
  Opts.AllowsUnknownRules = true;
  CLI::App App("Checks the ILI in Classic Flang's dumps (flang2 -q 10 2).",
               "ili-verify");
  App.formatter(std::make_shared<HelpFormatter>());
  App.footer("Exit status: 0, no errors; 1, an error finding; 2, wrong usage "
             "or input that\ncould not be checked.");
  addInputOptions(App, Opts);
  addPolicyOptions(App, Opts);
  addOutputOptions(App, Opts);

  std::optional<std::string> Message;
  App.add_flag_callback(
      "--list-rules", [&] { Message = listRules(); }, "List the rules");
  std::vector<Rule> ExplainedRules;
  addOption(App, {"explain", "RULE", "Describe a rule, with an example",
                  makeRuleListParser(ExplainedRules)});
  App.add_flag_callback(
      "--rule-reference", [&] { Message = formatRuleReference(); },
      "Print all rules as Markdown");
  App.add_flag_callback(
      "--version", [&] { Message = "ili-verify " ILI_VERSION "\n"; },
      "Print the version");

  try {
    App.parse(Argc, Argv);
    for (const Rule Id : ExplainedRules)
      Message = Message.value_or("") + explainRule(Id);
    // Only a run that reads the stored findings can validate such an id.
    Opts.AllowsUnknownRules = !Message && !Opts.Compare;
    if (!Opts.AllowsUnknownRules && !Opts.DisabledUnknownRules.empty())
      throw CLI::ValidationError(
          "--disable", "unknown rule " +
                           quoteWord(Opts.DisabledUnknownRules.front()) +
                           "; see --list-rules");
    if (Message)
      return printMessage(*Message);
    validateOptions(Opts);
  } catch (const CLI::CallForHelp &) {
    return printMessage(App.help());
  } catch (const CLI::ParseError &Error) {
    reportError(Error.what());
    return NotChecked;
  }
  return Opts;
}

bool shouldUseColor(const Options &Opts, const Output &Out) {
  if (Opts.Color != ColorMode::Auto)
    return Opts.Color == ColorMode::Always;
  const auto GetVariable = [](const char *Name) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started yet.
    const char *Value = std::getenv(Name);
    return std::string_view(Value != nullptr ? Value : "");
  };
  return Out.isTerminal() && GetVariable("NO_COLOR").empty() &&
         GetVariable("TERM") != "dumb";
}

} // namespace ili::tool

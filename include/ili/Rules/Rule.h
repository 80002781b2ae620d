// The registry of rules: the built-in ones of Rules.def, and those of a fork.
#ifndef ILI_RULES_RULE_H
#define ILI_RULES_RULE_H

#include "ili/IR/View.h"

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace ili {

class Routine;
class RuleContext;

/// A fork's rules have the values after these; findRule() returns them.
enum class Rule : uint16_t {
#define ILI_RULE(Name, ...) Name,
#include "ili/Rules/Rules.def"
};

inline constexpr std::array BuiltinRules = {
#define ILI_RULE(Name, ...) Rule::Name,
#include "ili/Rules/Rules.def"
};

/// Identifies a built-in waiver for a known fault of the compiler.
enum class WaiverTag : uint8_t {
  None,
#define ILI_WAIVER(Name, ...) Name,
#include "ili/Rules/Rules.def"
};

enum class Severity : uint8_t { Note, Warning, Error };

/// The depth of a check. The values are those of Flang's VERIFY_LEVEL.
enum class Level : uint8_t {
  /// The block and statement lists.
  Block,
  /// Also each statement's flags and the opcode of its root.
  Statement,
  /// Also the operands of each root.
  Shallow,
  /// Every node, and the routine as a whole.
  Deep
};

struct Trait {
  enum : uint8_t {
    None = 0,
    /// If the compiler continues, it may read out of bounds or not terminate.
    Corruption = 1,
    /// Deduplication prefers another rule's finding with the same key.
    Symptom = 2
  };
};

/// The description of a rule, which is built by chaining the setters.
struct RuleInfo {
  using CheckFunction = void (*)(const Routine &, RuleContext &);

  /// \p Id is in lower case, with hyphens.
  constexpr explicit RuleInfo(std::string_view Id) : Id(Id) {}

  constexpr RuleInfo &setSeverity(Severity Value) {
    DefaultSeverity = Value;
    return *this;
  }
  constexpr RuleInfo &setMinLevel(Level Value) {
    MinLevel = Value;
    return *this;
  }
  constexpr RuleInfo &setRequiredFacts(uint32_t Value) {
    RequiredFacts = Value;
    return *this;
  }
  constexpr RuleInfo &setTraits(uint8_t Value) {
    Traits = Value;
    return *this;
  }
  constexpr RuleInfo &setTitle(std::string_view Value) {
    Title = Value;
    return *this;
  }
  constexpr RuleInfo &setDescription(std::string_view Value) {
    Description = Value;
    return *this;
  }
  constexpr RuleInfo &setConsequence(std::string_view Value) {
    Consequence = Value;
    return *this;
  }
  constexpr RuleInfo &setExample(std::string_view Value) {
    Example = Value;
    return *this;
  }
  constexpr RuleInfo &setCheck(CheckFunction Value) {
    Check = Value;
    return *this;
  }

  bool hasTrait(uint8_t Mask) const { return (Traits & Mask) != 0; }

  std::string_view Id;
  Severity DefaultSeverity = Severity::Error;
  /// The lowest level at which the rule runs.
  Level MinLevel = Level::Deep;
  /// A mask of Fact bits. Without one of them, the rule is reported as skipped.
  uint32_t RequiredFacts = Fact::None;
  /// A mask of Trait bits.
  uint8_t Traits = Trait::None;
  /// A noun phrase for the fault, shown by --list-rules.
  std::string_view Title;
  /// The invariant that the rule checks.
  std::string_view Description;
  /// What happens if the invariant does not hold.
  std::string_view Consequence;
  /// Shorthand IR (see ili/Dump/Shorthand.h) that violates only this rule.
  std::string_view Example;
  /// Called once in each check that has the level and the facts.
  CheckFunction Check = nullptr;
};

/// Adds a fork's rule to the registry. Define one at namespace scope for each
/// rule, in any file that is linked into the program or the compiler.
class RuleRegistration {
public:
  explicit RuleRegistration(const RuleInfo &);
};

/// Returns the built-in rules, then the registered ones in the order of their
/// ids.
const std::vector<Rule> &getAllRules();
const RuleInfo &getRuleInfo(Rule);
std::optional<Rule> findRule(std::string_view Id);
std::string_view getSpelling(Severity);
/// Names the first of the missing \p Facts, for example `symbol types`.
std::string_view describeMissingFacts(uint32_t Facts);

} // namespace ili

#endif

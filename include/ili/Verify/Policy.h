// The configuration that decides whether a finding is reported, and with which
// severity: waivers, disabled rules and rules raised to errors.
#ifndef ILI_VERIFY_POLICY_H
#define ILI_VERIFY_POLICY_H

#include "ili/Rules/Finding.h"

#include <functional>
#include <memory>

namespace ili {

enum class WaiverEffect : uint8_t {
  /// Lowers the severity by one step.
  Lower,
  /// Lowers an error to a warning, and reports only the waiver's first finding.
  /// Such a waiver does not apply to a rule that was raised to an error.
  LowerAndReportOnce,
  /// The same, but the finding becomes a note.
  LowerToNoteAndReportOnce,
  /// Removes the finding.
  Suppress
};

/// A pattern of findings that are accepted, and the reason. An empty field, or
/// an Operand of 0, matches anything.
struct Waiver {
  std::string_view Name;
  Rule RuleId;
  /// A comma-separated list of opcodes, for the node of the finding.
  std::string_view Opcodes;
  unsigned Operand;
  /// A comma-separated list of opcodes and kinds, for the node that the operand
  /// links to.
  std::string_view OperandPattern;
  /// A glob pattern for the name of the routine.
  std::string_view RoutinePattern;
  std::string_view Reason;
  /// If set, the waiver matches the findings that carry this tag, and the other
  /// fields are ignored.
  WaiverTag Tag = WaiverTag::None;
  WaiverEffect Effect = WaiverEffect::Lower;

  bool reportsOnce() const {
    return Effect == WaiverEffect::LowerAndReportOnce ||
           Effect == WaiverEffect::LowerToNoteAndReportOnce;
  }
  bool matches(const View &, const Finding &) const;
  /// Compares only Opcodes, Operand and RoutinePattern.
  bool matchesLocation(std::string_view Opcode, unsigned ActualOperand,
                       std::string_view RoutineName) const;
};

/// A waiver that was read from a file. It owns the text of its fields.
struct UserWaiver : Waiver {
  std::string File;
  uint32_t Line = 0;
  std::string Text;
  /// `FILE:LINE`.
  std::string DefaultName;
  /// The id of its rule if findRule() does not know it. RuleId is then unset.
  std::string_view UnknownRule;
};

/// Returns the waivers for Flang's known faults, starting with the 27 link
/// kinds that its own verifier exempts.
const std::vector<Waiver> &getBuiltinWaivers();

/// Returns why \p W can match no finding, or nullopt if it may match one.
/// \p IsForkOpcode tells whether the compiler has an opcode that upstream
/// lacks.
std::optional<std::string>
diagnoseWaiver(const Waiver &W,
               const std::function<bool(std::string_view)> &IsForkOpcode);

/// A syntax error in a waiver file, a baseline or an opcode table.
struct FileError {
  uint32_t Line;
  std::string Message;
};

/// Copies share their waivers, which live as long as any copy does.
class Policy {
public:
  /// Disables the built-in waivers.
  bool Strict = false;
  /// The signature of each Op::Foreign opcode was inferred from a stock dump,
  /// so the findings that depend on one are removed.
  bool HasInferredOpcodes = false;
  /// A waiver file may name a rule that only a fork's plugin has. The client
  /// must then apply such waivers itself, and report misspelt ids.
  bool AllowsUnknownRules = false;

  /// Disabling rewrite-value also disables ilm-value.
  void disable(Rule);
  void raiseToError(Rule Id) { Settings[getIndex(Id)].IsRaised = true; }
  bool isDisabled(Rule Id) const { return Settings[getIndex(Id)].IsDisabled; }

  /// Parses the waiver file \p Path, whose text is \p Contents.
  std::optional<FileError> addWaivers(std::string_view Contents,
                                      std::string_view Path);
  const std::vector<std::shared_ptr<const UserWaiver>> &getUserWaivers() const {
    return UserWaivers;
  }

  /// Returns the waiver that applies to \p F, or null. A user's waiver takes
  /// precedence over a built-in one.
  const Waiver *findWaiver(const View &, const Finding &F) const;
  /// Returns the built-in waiver that applies to \p F by its tag, or null.
  const Waiver *findTaggedWaiver(const Finding &F) const {
    return findTaggedWaiver(F.RuleId, F.Tag);
  }
  const Waiver *findTaggedWaiver(Rule, WaiverTag) const;
  /// Returns the severity of \p F before any waiver with the effect Lower.
  Severity getBaseSeverity(const Finding &F) const;
  /// Removes the suppressed findings, and sets the Severity and WaivedBy of the
  /// others.
  void apply(const View &, std::vector<Finding> &) const;

private:
  struct RuleSettings {
    bool IsDisabled;
    bool IsRaised;
  };
  static size_t getIndex(Rule Id) { return static_cast<size_t>(Id); }

  std::vector<RuleSettings> Settings =
      std::vector<RuleSettings>(getAllRules().size());
  std::vector<std::shared_ptr<const UserWaiver>> UserWaivers;
};

} // namespace ili

#endif

// The interface through which a rule emits findings:
//
//   Context.emitFinding({Store, 1}, Store, " stores ", Value, ", not a pair")
//       .setExpected("DFRDP or DPDF")
//       .setActual(Value);
#ifndef ILI_RULES_RULECONTEXT_H
#define ILI_RULES_RULECONTEXT_H

#include "ili/Analysis/Routine.h"
#include "ili/Rules/Finding.h"

namespace ili {

// A message is a sequence of strings, integers, Nodes, DataTypes and these.
inline DiagnosticArgument describeKinds(KindSet Kinds) {
  return {DiagnosticArgument::Kinds, Kinds, {}};
}
inline DiagnosticArgument describeKind(const Node &N) {
  return describeKinds(makeMask(N.getKind()));
}
inline DiagnosticArgument describeSizes(uint32_t SizeMask) {
  return {DiagnosticArgument::Sizes, SizeMask, {}};
}
inline DiagnosticArgument describeSize(int32_t Size) {
  return {DiagnosticArgument::Size, Size, {}};
}
inline DiagnosticArgument describeSymbol(int32_t Symbol) {
  return {DiagnosticArgument::Symbol, Symbol, {}};
}
/// Describes the nme of a load or store.
inline DiagnosticArgument describeName(const Node &Accessor) {
  return {DiagnosticArgument::Name, Accessor.getName(), {}};
}

/// Findings with the same key and id describe one fault, and only one is kept.
enum class DeduplicationKey : uint8_t { None, Node, Block, Exit, Symbol };

/// Completes a finding. Each setter returns the builder.
struct FindingBuilder {
  template <class... Ts> FindingBuilder &setMessage(const Ts &...Parts) {
    return appendAll(Result.Message, Parts...);
  }
  template <class... Ts> FindingBuilder &setExpected(const Ts &...Parts) {
    return appendAll(Result.Expected, Parts...);
  }
  template <class... Ts> FindingBuilder &setActual(const Ts &...Parts) {
    return appendAll(Result.Actual, Parts...);
  }
  template <class... Ts>
  FindingBuilder &addNote(IRLocation Location, const Ts &...Parts) {
    return appendAll(appendNote(Location), Parts...);
  }
  FindingBuilder &setDeduplicationKey(DeduplicationKey Kind, uint32_t Id = 0) {
    Key = {Kind, Id};
    return *this;
  }
  /// Overrides the default severity of the rule.
  FindingBuilder &setSeverity(Severity Value) {
    Result.Severity = Value;
    return *this;
  }
  /// Marks the finding as a known fault that a built-in waiver covers.
  FindingBuilder &setWaiverTag(WaiverTag Tag) {
    Result.Tag = Tag;
    return *this;
  }
  /// See Finding::IsRecoverable.
  FindingBuilder &setRecoverable(bool Value) {
    Result.IsRecoverable = Value;
    return *this;
  }

  Finding Result;
  std::pair<DeduplicationKey, uint32_t> Key;
  /// The finding reports an invalid link, rather than a consequence of one.
  bool IsLinkError = false;

private:
  template <class... Ts>
  FindingBuilder &appendAll([[maybe_unused]] DiagnosticText &Text,
                            const Ts &...Parts) {
    (append(Text, Parts), ...);
    return *this;
  }
  DiagnosticText &appendNote(IRLocation);
  // These are cold, so that a rule's path without findings stays small.
  [[gnu::cold, gnu::noinline]] static void append(DiagnosticText &,
                                                  const DiagnosticArgument &);
  [[gnu::cold, gnu::noinline]] static void append(DiagnosticText &,
                                                  const char *);
  [[gnu::cold, gnu::noinline]] static void append(DiagnosticText &,
                                                  std::string_view);
  [[gnu::cold, gnu::noinline]] static void append(DiagnosticText &, int64_t);
  [[gnu::cold, gnu::noinline]] static void append(DiagnosticText &,
                                                  const Node &);
  [[gnu::cold, gnu::noinline]] static void append(DiagnosticText &, DataType);
};

class RuleContext {
public:
  RuleContext(const Routine &R, Rule RuleId,
              std::vector<FindingBuilder> &Findings)
      : R(R), RuleId(RuleId), Findings(Findings) {}

  const Routine &getRoutine() const { return R; }
  /// Returns the findings of all rules so far, before deduplication.
  std::vector<FindingBuilder> &getFindings() { return Findings; }

  /// Emits a finding of the running rule, whose message is the concatenation of
  /// \p Parts. The builder is valid until the next call.
  template <class... Ts>
  FindingBuilder &emitFinding(IRLocation Location, const Ts &...Parts) {
    return appendFinding(Location).setMessage(Parts...);
  }

private:
  [[gnu::cold, gnu::noinline]] FindingBuilder &appendFinding(IRLocation);

  const Routine &R;
  Rule RuleId;
  std::vector<FindingBuilder> &Findings;
};

} // namespace ili

#endif

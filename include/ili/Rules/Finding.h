// Findings are data; lib/Report formats them.
#ifndef ILI_RULES_FINDING_H
#define ILI_RULES_FINDING_H

#include "ili/IR/IRLocation.h"
#include "ili/Rules/Rule.h"

#include <string>
#include <vector>

namespace ili {

struct Waiver;

/// One part of a message, which is formatted with the names in the View.
struct DiagnosticArgument {
  enum ArgumentKind : uint8_t {
    String,
    Number,
    NodeIndex,
    /// A KindSet.
    Kinds,
    /// A mask of MemorySize values.
    Sizes,
    /// One MemorySize.
    Size,
    Symbol,
    /// An nme.
    Name,
    /// A TypeClass times 256, plus a size in bytes.
    Type
  };
  ArgumentKind Kind;
  int64_t Value;
  /// The text of a String.
  std::string Literal;
};
using DiagnosticText = std::vector<DiagnosticArgument>;

struct FindingNote {
  IRLocation Location;
  DiagnosticText Message{};
};

struct Finding {
  Rule RuleId{};
  ili::Severity Severity{};
  IRLocation Location;
  /// One complete sentence.
  DiagnosticText Message{};
  /// The JSON fields `wanted` and `found`.
  DiagnosticText Expected{};
  DiagnosticText Actual{};
  std::vector<FindingNote> Notes{};
  /// Selects the built-in waiver for a known fault of the compiler.
  WaiverTag Tag = WaiverTag::None;
  /// The waiver that lowered Severity, or null.
  const Waiver *WaivedBy = nullptr;
  /// The compiler can continue, although the rule has Trait::Corruption.
  bool IsRecoverable = false;
  /// One word that identifies the finding in a baseline, if its node does not.
  std::string Subject{};
  /// Overrides the Fortran line of Location, unless it is 0.
  int32_t SourceLine = 0;
};

} // namespace ili

#endif

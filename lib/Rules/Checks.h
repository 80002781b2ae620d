// Declares the check function of each built-in rule, and their shared helpers.
#ifndef ILI_LIB_RULES_CHECKS_H
#define ILI_LIB_RULES_CHECKS_H

#include "Analysis/Chains.h"
#include "Analysis/ListReader.h"
#include "Analysis/Variables.h"
#include "Analysis/Walk.h"
#include "Rules/Passing.h"
#include "Target/NamePatterns.h"
#include "ili/Analysis/Accesses.h"
#include "ili/Analysis/ControlFlow.h"
#include "ili/Analysis/Uses.h"
#include "ili/Rules/RuleContext.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {

/// The subjects on which a rule's function is called. A node of the given Role
/// is passed as a Node, and the others as the type of the same name.
struct On {
  static constexpr uint32_t Constant = makeMask(Role::Constant);
  static constexpr uint32_t Address = makeMask(Role::Address);
  static constexpr uint32_t Load = makeMask(Role::Load);
  static constexpr uint32_t Store = makeMask(Role::Store);
  static constexpr uint32_t AtomicUpdate = makeMask(Role::AtomicUpdate);
  static constexpr uint32_t Compare = makeMask(Role::Compare);
  static constexpr uint32_t Branch = makeMask(Role::Branch);
  static constexpr uint32_t Call = makeMask(Role::Call);
  static constexpr uint32_t GenericCall = makeMask(Role::GenericCall);
  static constexpr uint32_t Argument = makeMask(Role::Argument);
  static constexpr uint32_t GenericArgument = makeMask(Role::GenericArgument);
  static constexpr uint32_t Result = makeMask(Role::Result);
  static constexpr uint32_t ResultMove = makeMask(Role::ResultMove);
  static constexpr uint32_t CmpxchgPart = makeMask(Role::CmpxchgPart);
  static constexpr uint32_t Other = makeMask(Role::Other);
  static constexpr uint32_t Memory = Load | Store | AtomicUpdate;
  static constexpr uint32_t Symbols =
      Constant | Address | Branch | Call | GenericCall | Other;
  static constexpr uint32_t AnyNode = makeMask(RoleCount) - 1;

  static constexpr uint32_t LinkError = makeMask(RoleCount);
  static constexpr uint32_t ListError = makeMask(RoleCount + 1);
  /// A statement whose root is valid.
  static constexpr uint32_t Statement = makeMask(RoleCount + 2);
  /// A Statement that is not a store. Most statements are stores.
  static constexpr uint32_t NonStore = makeMask(RoleCount + 9);
  static constexpr uint32_t Block = makeMask(RoleCount + 3);
  static constexpr uint32_t Use = makeMask(RoleCount + 4);
  static constexpr uint32_t ArgumentMismatch = makeMask(RoleCount + 5);
  static constexpr uint32_t Access = makeMask(RoleCount + 6);
  /// Once for each check.
  static constexpr uint32_t Routine = makeMask(RoleCount + 7);
  /// A Node that has an alternate.
  static constexpr uint32_t Alternate = makeMask(RoleCount + 8);
};

// A rule defines the overloads for its subjects.
#define ILI_RULE(Name, ...)                                                    \
  void check##Name(const Node &, RuleContext &);                               \
  void check##Name(const LinkError &, RuleContext &);                          \
  void check##Name(const ListError &, RuleContext &);                          \
  void check##Name(const Statement &, RuleContext &);                          \
  void check##Name(const Block &, RuleContext &);                              \
  void check##Name(const Use &, RuleContext &);                                \
  void check##Name(const ArgumentMismatch &, RuleContext &);                   \
  void check##Name(const Access &, RuleContext &);                             \
  void check##Name(const Routine &, RuleContext &);
#include "ili/Rules/Rules.def"

/// Returns true if the host translated \p Value although upstream's bridge
/// cannot. The host is then a fork, whose signature for the opcode is unknown.
inline bool isRedefinedByFork(const Node &Value) {
  return Value.getView().WasTranslated && Value.getInfo().NeedsAlternate &&
         !Value.hasAlternate() &&
         Value.getInfo().Declared.Bridge == BridgeSupport::AsUpstream;
}

/// Returns `operand N of ` or `the alternate of `.
inline std::string formatOperand(unsigned Operand) {
  return Operand == AltOperand ? "the alternate of "
                               : "operand " + std::to_string(Operand) + " of ";
}

/// Emits `operand N of USER is TARGET`, followed by \p Parts, with the target
/// as the actual value.
template <class... Ts>
FindingBuilder &emitLinkFinding(const LinkError &Error, RuleContext &Context,
                                const Ts &...Parts) {
  return Context
      .emitFinding(Error, formatOperand(Error.Operand), Error.User, " is ",
                   Error.getTarget(), Parts...)
      .setActual(Error.getTarget());
}

/// Emits a finding on the memory size of \p N, for which hasInvalidCode()
/// holds.
FindingBuilder &emitSizeFinding(const Node &N, RuleContext &Context);

inline Budget &getBudget(const RuleContext &Context) {
  return Context.getRoutine().getBudget();
}

} // namespace ili

#endif

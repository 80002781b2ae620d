// Checks the ILI that the expander generates for each ILM against the ILM's
// semantics.
#ifndef ILI_LIB_SEMANTICS_EXPANSIONCHECKER_H
#define ILI_LIB_SEMANTICS_EXPANSIONCHECKER_H

#include "Semantics/IlmSemantics.h"
#include "Semantics/IlmView.h"
#include "Semantics/RewriteChecker.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {

struct StringOperand;
struct ElementCoefficients;

/// The expander calls beginIlm() once the operands of an ILM are expanded,
/// addStatement() for each root that it emits, and endIlm() when it is done.
class ExpansionChecker {
public:
  /// \p ChecksEveryIlm adds the loads, stores and templates, which are too
  /// frequent to check by default.
  ExpansionChecker(RewriteChecker &Rewrites, const IlmView &Ilms,
                   uint32_t OpcodeCount, bool ChecksEveryIlm);

  /// Returns false if ILMs with this opcode are never checked. Otherwise starts
  /// a call of the expander's \p Function.
  bool beginIlm(int32_t Opcode, const char *Function, NodeId NodeCount);
  void addStatement(NodeId Root) { Statements.push_back(Root); }
  void endIlm(IlmId);

private:
  struct OpcodeEntry : IlmSemantics {
    IlmOpcodeInfo Info;
    bool IsChecked;
  };
  const OpcodeEntry &getOpcodeEntry(int32_t Opcode) {
    return Opcodes[Opcode] != nullptr ? *Opcodes[Opcode]
                                      : createOpcodeEntry(Opcode);
  }
  const OpcodeEntry &createOpcodeEntry(int32_t Opcode);
  IlmSemantics::FormKind getForm(IlmId Id) {
    return getOpcodeEntry(Ilms.getOpcode(Id)).Form;
  }

  /// Returns an operand of the current ILM: a symbol, a number or an IlmId.
  int32_t getOperand(int Number) const {
    return Ilms.getOperand(Current, Number);
  }
  /// Returns the node for the ILM that operand \p Number links to.
  int32_t getOperandNode(int Number) const {
    return Ilms.getResult(getOperand(Number));
  }
  OperandList getOperandNodes() const;
  NodeId getResult() const { return Ilms.getResult(Current); }
  Node getNode(NodeId Id) const { return {*IR, Id}; }
  int32_t addInteger(int64_t Constant) {
    return Builder.addConstant(Op::KCON, Constant);
  }
  RefinementQuery makeQuery(NodeId Expected, NodeId Actual) const {
    return {*IR, Builder, Expected, Actual, Rewrites.Host.getMode()};
  }

  /// Returns true if \p Query holds. Otherwise reports it at \p Location.
  bool verify(const RefinementQuery &Query, NodeId Location, IlmProperty);
  bool verify(NodeId Expected, NodeId Actual,
              IlmProperty Property = IlmProperty::Value) {
    return verify(makeQuery(Expected, Actual), Actual, Property);
  }
  void verifyNoPoison(NodeId Expected);

  void checkCurrentIlm();
  void checkSingleOpcode(Op, const OperandList &);
  void checkFormula();
  void checkRelation();
  bool checkAccess(Op Load, int32_t Size, int32_t Address, Node Access);
  void checkStore(Op Load, int32_t Size, int32_t Address, int32_t Stored);

  // BranchExpansions.cpp
  int32_t appendBranch(int32_t Preceding, int32_t Branch);
  void checkBranches(int32_t Expected, bool ForwardsStore);
  void checkLogicalJump();
  void checkArithmeticIf();
  void checkComputedJump();
  void checkLoop();

  // StringExpansions.cpp
  StringOperand getString(IlmId);
  void appendStringParts(IlmId, std::vector<int32_t> &Out);
  bool verifyAndClear(int32_t Expected, int32_t Actual, Node Location,
                      IlmProperty);
  void checkStringIlm();
  void checkSubstring();
  void checkStringStore();
  void checkInlineCopy(const StringOperand &To, const StringOperand &From);
  bool checkCopiedValue(const StringOperand &From, int64_t Offset, Node Store);
  void checkArguments(Node Argument, llvm::ArrayRef<int32_t> Expected);
  void checkStringSearch();
  void checkStringRelation(IlmId Comparison);
  void checkCharacterCode();

  // SubscriptExpansions.cpp
  void checkElement();

  RewriteChecker &Rewrites;
  const IlmView &Ilms;
  const bool ChecksEveryIlm;
  /// Indexed by ILM opcode, and filled on first use.
  std::vector<std::unique_ptr<OpcodeEntry>> Opcodes;
  /// A direct-mapped cache, keyed by array type and filled on first use.
  std::array<std::shared_ptr<ElementCoefficients>, 64> CoefficientCache;

  // The state of the current ILM.
  IlmId Current = 0;
  const OpcodeEntry *Semantics = nullptr;
  HookCallSite Site{};
  const View *IR = nullptr;
  std::vector<NodeId> Statements;
  ExprBuilder Builder;
};

/// Collects the loads in some expressions, except those that are operands of
/// another load or of a call.
class LoadSet {
public:
  explicit LoadSet(const IlmView &Ilms) : Ilms(Ilms) {}

  void addExpression(Node Root);
  /// Returns the load of \p Location, 0 if there is none, or nullopt if there
  /// are several or an expression was too large to search.
  std::optional<NodeId> findLoad(const NamedLocation &Location) const;

private:
  const IlmView &Ilms;
  boost::container::small_vector<std::pair<NodeId, NamedLocation>, 8> Loads;
  bool IsComplete = true;
};

} // namespace ili

#endif

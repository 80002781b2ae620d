// Wraps addili, and passes each request and its result to the RewriteChecker.
#include "Flang/Rewrites.h"

#include "Plugin/ValueChecks.h"

#include "Flang/FlangHeaders.h"

int stock_addili(ILI *);

namespace ili {
namespace {

class FlangValueChecks final : public ValueChecks {
public:
  FlangValueChecks(FlangHost &Compiler, Session &Checks)
      : ValueChecks(Compiler, Checks, ILI_FLANG_ROOT), Compiler(Compiler) {}

  const View &getNodes() override { return Compiler.getNodeView(); }
  EvaluationMode getMode() override {
    // With -x 216 1, the bridge marks real arithmetic `fast` despite -ieee.
    return {flg.ieee && !XBIT(216, 1), XBIT(125, 0x8) != 0};
  }

  uint32_t Facts = 0;

private:
  FlangHost &Compiler;
};

using AddiliFn = int (*)(ILI *);

struct DispatchEntry {
  /// Null if requests for the opcode are not checked.
  AddiliFn Wrapper;
  Op Opcode;
  uint8_t OperandCount;
};

// The compiler's state is global, so that of its hooks is too.
/// Null while the hooks are disabled.
FlangValueChecks *Active = nullptr;
/// Indexed by ILI_OP.
std::array<DispatchEntry, N_ILI> DispatchTable;

/// The operands beyond \p Count are uninitialized, so they are masked.
PackedOperands readOperands(const ILI &Record, unsigned Count) {
  static constexpr std::array<std::array<int32_t, 4>, 5> Masks = {
      {{}, {-1}, {-1, -1}, {-1, -1, -1}, {-1, -1, -1, -1}}};
  PackedOperands Operands;
  std::memcpy(Operands.data(), Record.opnd, sizeof Operands);
  const auto Mask = bitCast<PackedOperands>(Masks[Count]);
  return {Operands[0] & Mask[0], Operands[1] & Mask[1]};
}

// stock_addili may modify the request, so each wrapper reads it first.

int addNonPolynomial(ILI *Request) {
  const ILI_OP Opcode = Request->opc;
  const DispatchEntry &Entry = DispatchTable[Opcode];
  const PackedOperands Operands = readOperands(*Request, Entry.OperandCount);
  const PreCallState Before = Active->Rewrites.saveState(ilib.stg_avail);
  const int Result = stock_addili(Request);
  if (static_cast<NodeId>(Result) >= ilib.stg_avail ||
      ILI_OPC(Result) != Opcode || ILI_ALT(Result) != 0 ||
      readOperands(ilib.stg_base[Result], Entry.OperandCount) != Operands)
    Active->Rewrites.checkAddili(Entry.Opcode, Operands, Result, Before);
  return Result;
}

/// If \p FastPath is Operation::Unknown, the cached hashes are not used.
template <Operation FastPath, int LastOperand> int addPolynomial(ILI *Request) {
  const ILI_OP Opcode = Request->opc;
  const NodeId Left = Request->opnd[0];
  const NodeId Right = Request->opnd[LastOperand - 1];
  const PreCallState Before = Active->Rewrites.saveState(ilib.stg_avail);
  const int Result = stock_addili(Request);
  if (FastPath == Operation::Unknown ||
      !Active->Rewrites.matchesCachedHashes<FastPath>(Left, Right, Result))
    Active->Rewrites.checkPolynomial(DispatchTable[Opcode].Opcode, Left, Right,
                                     Result, Before);
  return Result;
}

AddiliFn selectWrapper(const OpSemantics &Semantics) {
  if (!PolynomialHashCache::isPolynomial(Semantics))
    return Semantics.Operation > Operation::Load ? addNonPolynomial : nullptr;
  if (Active->Rewrites.SearchesForPoison && hasNswFlag(Semantics))
    return Semantics.OperandCount == 1 ? addPolynomial<Operation::Unknown, 1>
                                       : addPolynomial<Operation::Unknown, 2>;
  switch (Semantics.Operation) {
  case Operation::Add:
    return addPolynomial<Operation::Add, 2>;
  case Operation::Subtract:
    return addPolynomial<Operation::Subtract, 2>;
  case Operation::Multiply:
    return addPolynomial<Operation::Multiply, 2>;
  case Operation::Negate:
    return addPolynomial<Operation::Negate, 1>;
  default:
    return addPolynomial<Operation::Copy, 1>;
  }
}

/// Fills the dispatch table lazily, because a small compile uses few opcodes.
int resolveAndAdd(ILI *Request) {
  const OpcodeInfo &Info =
      getOpcodeInfo(Active->getNodes().Opcodes, Request->opc);
  const AddiliFn Wrapper = Info.OperandCount < MaxOperands
                               ? selectWrapper(getSemantics(Info))
                               : nullptr;
  DispatchTable[Request->opc] = {Wrapper, Info.Opcode, Info.OperandCount};
  return (Wrapper != nullptr ? Wrapper : stock_addili)(Request);
}

} // namespace

#if !ILI_HOOKS_EXPANDER
const char *FlangHost::getMissingExpansionSupport() {
  return "an expander that the plugin can wrap";
}
#endif

void beginValueChecks(FlangHost &Compiler, Session *Checks) {
  static FlangValueChecks *Instance = nullptr;
  if (Instance == nullptr) {
    if (Checks == nullptr || !Checks->isRuleEnabled("rewrite-value"))
      return;
    Instance = new FlangValueChecks(Compiler, *Checks);
  }
  if ((Checks != nullptr) != (Active != nullptr))
    for (DispatchEntry &Entry : DispatchTable)
      Entry.Wrapper = Checks != nullptr ? resolveAndAdd : nullptr;
  Active = Checks != nullptr ? Instance : nullptr;
  Instance->beginRoutine();
  Instance->Facts = Fact::Rewrites;
#if ILI_HOOKS_EXPANDER
  // The search for poison must know which ILM is being expanded.
  const bool NeedsIlms =
      Checks != nullptr && (Instance->Rewrites.SearchesForPoison ||
                            Checks->isRuleEnabled("ilm-value"));
  if (updateExpansionHooks(NeedsIlms ? &Instance->Rewrites : nullptr,
                           NeedsIlms && Checks->checksEveryPhase()))
    Instance->Facts |= Fact::Expansions;
#endif
}

void addWrongRewrites(View &IR) {
  IR.Facts &= ~(Fact::Rewrites | Fact::Expansions);
  IR.RewriteCount = 0;
  if (Active == nullptr)
    return;
  IR.Facts |= Active->Facts;
  IR.Rewrites = Active->WrongRewrites.data();
  IR.RewriteCount = static_cast<uint32_t>(Active->WrongRewrites.size());
}

void runEditingPhase(void (*Phase)(), const char *Function) {
  Active != nullptr ? Active->runEditingPhase(Phase, Function) : Phase();
}

} // namespace ili

int addili(ILI *Request) {
  if (const ili::AddiliFn Wrapper = ili::DispatchTable[Request->opc].Wrapper)
    return Wrapper(Request);
  return stock_addili(Request);
}

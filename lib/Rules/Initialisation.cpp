// Uses of uninitialised values. The rule depends on what is read: a loop
// temporary, a prologue temporary, another of the compiler's variables, or the
// program's own memory.
#include "Rules/MemoryNotes.h"

#include <map>
#include <set>

namespace ili {
namespace {

Rule classifyRead(const TraceStep &Read) {
  if (Read.Variable == nullptr)
    return Rule::ValueInit;
  if (Read.Variable->IsControlTemporary)
    return matchesNameClass<NameClass::PrologueTemporary>(
               getBaseName(Read.Variable->Address))
               ? Rule::TempInit
               : Rule::LoopTempInit;
  return Read.Variable->IsCompilerGenerated ? Rule::LocalInit : Rule::ValueInit;
}

const char *describeUse(UseKind Kind) {
  switch (Kind) {
  case UseKind::Address:
    return "in an address";
  case UseKind::Condition:
    return "in a branch condition";
  case UseKind::RuntimeInput:
    return "as an input of the runtime";
  case UseKind::Argument:
  case UseKind::Closure:
    return "as an argument";
  default:
    return "as a result";
  }
}

bool isNullOrStaticAddress(const Node &Value) {
  if (!Value.is(Op::ACON))
    return false;
  const DecomposedAddress Address = decomposeAddress(Value);
  return Address.Kind == AddressConstant::Absolute ||
         Value.getSymbols().getVariable(Address.Base).Storage ==
             StorageClass::Static;
}

/// What a routine does with any part of a variable, on any path.
struct VariableUsage {
  /// Its address is used other than by a load or a store.
  bool IsEscaped = false;
  bool IsStored = false;
  /// It receives a value other than null or the address of a static symbol.
  bool ReceivesComputedValue = false;
};

class UninitialisedReporter {
public:
  UninitialisedReporter(const Routine &R, RuleContext &Context)
      : R(R), Context(Context) {}

  void report(const MemoryFault &Fault);

private:
  bool isReportable(const MemoryFault &Fault);
  const Statement *findStore(const TraceStep &Read);
  VariableUsage getUsage(int32_t Symbol);
  bool ignoresClosure(const Node &Call);
  FindingBuilder &emitForVariable(const MemoryFault &Fault);
  FindingBuilder &emitForBlock(const MemoryFault &Fault);

  const Routine &R;
  RuleContext &Context;
  /// By address node: the first store to it. It is filled on first use.
  std::map<NodeId, const Statement *> FirstStores;
  /// By symbol. It is filled on first use.
  std::map<int32_t, VariableUsage> Usages;
  /// The symbol of the routine's static link, or 0. It is computed with Usages.
  int32_t StaticLink = 0;
  /// Pairs of a symbol or an allocating call, and an offset or -1.
  std::set<std::pair<int64_t, int64_t>> Reported;
};

const Statement *UninitialisedReporter::findStore(const TraceStep &Read) {
  if (FirstStores.emplace(0, nullptr).second)
    for (const Statement &Stmt : R.statements())
      if (Stmt.root().role() == Role::Store)
        FirstStores.emplace(Stmt.root().getLinkId(2), &Stmt);
  const Node Reader = R.getNode(Read.Location.Node);
  const auto Entry =
      FirstStores.find(Reader.role() == Role::Load ? Reader.getLinkId(1) : 0);
  return Entry != FirstStores.end() ? Entry->second : nullptr;
}

VariableUsage UninitialisedReporter::getUsage(int32_t Symbol) {
  if (!Usages.empty())
    return Usages[Symbol];
  const AccessFinder &Accesses = R.getAnalysis<AccessFinder>();
  for (const Node &Address : R.nodes(Role::Address)) {
    Usages[decomposeAddress(Address).Base].IsEscaped |=
        Accesses.isAddressEscaped(Address.getId());
    if (matchesNameClass<NameClass::Display>(getBaseName(Address)))
      StaticLink = decomposeAddress(Address).Base;
  }
  for (const Access &Store : Accesses.accesses())
    if (Store.IsWrite && Store.Address.isInVariable()) {
      VariableUsage &Usage = Usages[Store.Address.Base];
      Usage.IsStored = true;
      Usage.ReceivesComputedValue |=
          Store.isCopy() || !isNullOrStaticAddress(Store.Accessor.getLink(1));
    }
  return Usages[Symbol];
}

/// Returns whether no procedure that the indirect \p Call can reach reads
/// through a static link.
bool UninitialisedReporter::ignoresClosure(const Node &Call) {
  const Node Pointer = Call.getLink(1);
  if (!Pointer.is(Op::LDA))
    return false;
  const DecomposedAddress Address = decomposeAddress(Pointer.getAddress());
  const VariableUsage Usage = getUsage(Address.Base);
  // A pointer to an internal procedure is valid only while its host is active,
  // and no other host is active in the body of the main program.
  if (R.getView().Names->getRoutineScope().IsMainProgram &&
      (StaticLink == 0 || !getUsage(StaticLink).IsStored))
    return true;
  // The routine names each target, and has no static link itself.
  return StaticLink == 0 && Address.isInVariable() && Usage.IsStored &&
         !Usage.IsEscaped && !Usage.ReceivesComputedValue;
}

bool UninitialisedReporter::isReportable(const MemoryFault &Fault) {
  const TraceStep &Read = Fault.Path.front();
  // A callee may store through the address on the paths that seem to lack one.
  if (Read.Kind == TraceStep::PossibleRead &&
      getUsage(Read.Variable->Symbol).IsEscaped)
    return false;
  if (Fault.Use.affectsBehavior())
    return true;
  // Valid code passes and copies undefined variables, partly defined
  // structures, and the bounds of arrays that are not yet allocated. So for
  // such a use, the variable must be a temporary, or one of the compiler's that
  // the routine never stores.
  if (Fault.Use.Kind == UseKind::UntrackedCopy || Read.Variable == nullptr ||
      !Read.Variable->IsCompilerGenerated || !Read.Number)
    return false;
  const VariableUsage Usage = getUsage(Read.Variable->Symbol);
  if (Fault.Use.Kind == UseKind::Output && Usage.IsStored &&
      Read.Variable->EndCell - Read.Variable->FirstCell > 1)
    return false;
  return Read.Variable->IsTemporary ||
         (findStore(Read) == nullptr && !Usage.IsEscaped);
}

FindingBuilder &UninitialisedReporter::emitForBlock(const MemoryFault &Fault) {
  const TraceStep &Read = Fault.Path.front();
  const Node Allocator = R.getNode(Read.Allocation.Node);
  return Context
      .emitFinding(Read.Location, R.getNode(Read.Location.Node),
                   " reads the block that ", Allocator,
                   " allocated, which is uninitialised on every path")
      .setExpected("a store to the block that ", Allocator, " allocated")
      .setActual("no store")
      .addNote(Read.Allocation, "the block is allocated here");
}

FindingBuilder &
UninitialisedReporter::emitForVariable(const MemoryFault &Fault) {
  const TraceStep &Read = Fault.Path.front();
  const Node Reader = R.getNode(Read.Location.Node);
  std::string Subject = "'" + getTrackedName(Read) + "'";
  if (Read.FieldName != nullptr)
    Subject = std::string("the ") + Read.FieldName + " of " + Subject;
  else if (!Read.Number)
    Subject = "an element of " + Subject;
  else if (*Read.Number != 0)
    Subject = "offset " + std::to_string(*Read.Number) + " of " + Subject;

  FindingBuilder &Builder = Context.emitFinding(Read.Location);
  if (Reader.is(Op::JSR))
    Builder.setMessage("'", std::string(getSymbolName(Reader)), "'");
  else
    Builder.setMessage(Reader).setDeduplicationKey(DeduplicationKey::Node,
                                                   Reader.getLinkId(1));
  const bool IsCertain = Read.Kind == TraceStep::Read;
  Builder
      .setMessage(" reads ", Subject, ", which is uninitialised on ",
                  IsCertain ? "every" : "some", " path")
      .setExpected("a store to ", Subject, " on every path from an entry")
      .setActual(IsCertain ? "no path with a store" : "a path without a store");
  if (const Statement *Store = findStore(Read))
    Builder.addNote(*Store, IsCertain ? "this store does not reach the read"
                                      : "this store is not on every path");
  return Builder;
}

void UninitialisedReporter::report(const MemoryFault &Fault) {
  const TraceStep &Read = Fault.Path.front();
  const TrackedVariable *Variable = Read.Variable;
  if (!isReportable(Fault) ||
      !(Variable != nullptr
            ? Reported.emplace(Variable->Symbol, Read.Number.value_or(-1))
            : Reported.emplace(-int64_t{Read.Allocation.Node}, -1))
           .second)
    return;
  FindingBuilder &Builder =
      Variable != nullptr ? emitForVariable(Fault) : emitForBlock(Fault);
  addCopyNotes(Builder, Fault);
  const MemoryUse &Use = Fault.Use;
  if (Use.Location.Node != Read.Location.Node)
    Builder.addNote(Use.Location, "the value is used ", describeUse(Use.Kind),
                    " here");
  if (Variable == nullptr)
    return;
  addOriginNote(Builder, *Variable, R);
  if (classifyRead(Read) != Rule::LocalInit)
    return;
  // A static without an initialiser is zero-filled, which can be its value.
  if (Read.Kind != TraceStep::Read || !isCompilerTemporary(*Variable) ||
      matchesNameClass<NameClass::ConstructorConstant>(getTrackedName(Read)) ||
      !(Use.affectsBehavior() || Variable->IsTemporary))
    Builder.setSeverity(Severity::Warning);
  if (Use.Kind == UseKind::Closure &&
      matchesNameClass<NameClass::Descriptor>(getTrackedName(Read)) &&
      ignoresClosure(R.getNode(Use.Location.Node)))
    Builder.setWaiverTag(WaiverTag::UnsetClosure);
}

void reportUninitialised(Rule RuleId, const Routine &R, RuleContext &Context) {
  UninitialisedReporter Reporter(R, Context);
  for (const MemoryFault &Fault : R.getAnalysis<MemoryAnalysis>().faults())
    if (Fault.Use.Fault == FaultKind::Uninitialised &&
        classifyRead(Fault.Path.front()) == RuleId)
      Reporter.report(Fault);
}

} // namespace

void checkLocalInit(const Routine &R, RuleContext &Context) {
  reportUninitialised(Rule::LocalInit, R, Context);
}

void checkLoopTempInit(const Routine &R, RuleContext &Context) {
  reportUninitialised(Rule::LoopTempInit, R, Context);
}

void checkTempInit(const Routine &R, RuleContext &Context) {
  reportUninitialised(Rule::TempInit, R, Context);
}

void checkValueInit(const Routine &R, RuleContext &Context) {
  reportUninitialised(Rule::ValueInit, R, Context);
}

} // namespace ili

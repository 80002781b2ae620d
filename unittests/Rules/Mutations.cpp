#include "Rules/Mutations.h"

namespace ili::test {
namespace {

// Each edit returns true, so that it can follow its conditions after an `&&`.

bool setOperand(const MutationSite &S, Node N, unsigned Operand,
                int64_t Value) {
  S.IR.Nodes[N.getId()].Operands[Operand - 1] = static_cast<int32_t>(Value);
  return true;
}
bool setOperand(const MutationSite &S, unsigned Operand, int64_t Value) {
  return setOperand(S, S.N, Operand, Value);
}
bool setOpcode(const MutationSite &S, Op Opcode) {
  S.IR.Nodes[S.N.getId()].Opcode = static_cast<uint16_t>(Opcode);
  return true;
}
template <class Field, class Value> bool assign(Field &Target, Value NewValue) {
  Target = static_cast<Field>(NewValue);
  return true;
}
bool toggleFlag(const MutationSite &S, StatementFlag Flag) {
  S.getStatement().Flags ^= makeMask(Flag);
  return true;
}
bool toggleFlag(BlockRecord &Block, BlockFlag Flag) {
  Block.Flags ^= blockFlags(Flag);
  return true;
}
bool hasFlag(const BlockRecord &Block, BlockFlag Flag) {
  return (Block.Flags & blockFlags(Flag)) != 0;
}
bool replaceRoot(const MutationSite &S, NodeId Root) {
  S.getStatement().Root = Root;
  S.getStatement().Flags = getRequiredFlags(Node(S.IR.view(), Root).getInfo());
  return true;
}
bool eraseStatement(const MutationSite &S) {
  return replaceRoot(S, S.IR.addNode(Op::NOP));
}
/// Inserts a statement with \p Root after that of \p S.
bool insertAfter(const MutationSite &S, NodeId Root) {
  const auto Id = static_cast<StatementId>(S.IR.Statements.size());
  const ListRecord Previous = S.getStatement().List;
  S.IR.Statements.push_back(
      {{9000, Previous.Next, Previous.Number},
       Root,
       getRequiredFlags(Node(S.IR.view(), Root).getInfo())});
  S.getStatement().List.Next = Id;
  assign(Previous.Next == 0 ? S.getBlock().Last
                            : S.IR.Statements[Previous.Next].List.Prev,
         9000);
  return true;
}
bool insertNopAfter(const MutationSite &S) {
  return insertAfter(S, S.IR.addNode(Op::NOP));
}

bool hasNamePrefix(const MutationSite &S, std::string_view Prefix) {
  const Node N = S.N;
  const Text Name = N.getInfo().AddressOperand != 0
                        ? N.getSymbols().getNameText(N.getName())
                        : N.getSymbols().getSymbolText(N.getOperand(1));
  return str(Name).substr(0, Prefix.size()) == Prefix;
}
bool isCall(const MutationSite &S) {
  return S.N.is(Op::JSR) && S.N.hasAlternate();
}
bool isConditionalBranch(const MutationSite &S) {
  return S.N.is(Op::ICJMPZ, Op::KCJMPZ);
}
bool isStore(const MutationSite &S) { return S.N.is(Op::ST, Op::STKR); }
bool isLatch(const MutationSite &S) {
  return isConditionalBranch(S) && S.N.getCode() == Greater;
}
BlockRecord &getTargetBlock(const MutationSite &S) {
  return *std::find_if(
      S.IR.Blocks.begin(), S.IR.Blocks.end(),
      [&](const BlockRecord &B) { return B.Label == S.N.getOperand(3); });
}
/// Makes the store write the other width of integer.
bool flipWidth(const MutationSite &S) {
  const bool IsWide = S.N.is(Op::STKR);
  const NodeId Value = S.N.getLinkId(1);
  return setOpcode(S, IsWide ? Op::ST : Op::STKR) &&
         setOperand(S, 4, IsWide ? SignedWord : Integer8) &&
         setOperand(S, 1, S.IR.addNode(IsWide ? Op::KIMV : Op::IKMV, {Value}));
}

// The body of a mutation is an expression in the site `S` and its node `N`.
#define MUTATION(Expected, NeedsSnapshot, ...)                                 \
  Mutation {                                                                   \
    Rule::Expected, NeedsSnapshot, [](const MutationSite &S) -> bool {         \
      [[maybe_unused]] const Node N = S.N;                                     \
      return __VA_ARGS__;                                                      \
    }                                                                          \
  }
#define IN_DUMP(Expected, ...) MUTATION(Expected, false, __VA_ARGS__)
#define IN_SNAPSHOT(Expected, ...) MUTATION(Expected, true, __VA_ARGS__)

/// Declares the storage of the variable of the ACON \p Address.
bool declareVariable(const MutationSite &S, Node Address, Variable Var) {
  S.IR.Header.Facts |= Fact::Storage;
  S.IR.Names.AddressBases[Address.getOperand(1)] = 9000;
  S.IR.Names.Variables[9000] = Var;
  return true;
}
Variable makeLocal(int64_t Bytes, bool IsScalar = false) {
  return {StorageClass::Local, true, false, IsScalar, 0, Bytes};
}
/// Makes the store write at \p Offset in a new compiler-generated variable.
bool redirectStore(const MutationSite &S, int64_t Offset, Variable Var) {
  const NodeId Address =
      S.IR.addNode(Op::ACON, {S.IR.addAddress(".g9000", Offset)});
  return setOperand(S, 2, Address) &&
         declareVariable(S, Node(S.IR.view(), Address), Var);
}
bool storesWordTo(const MutationSite &S, std::string_view Variable) {
  return S.N.is(Op::ST) && hasNamePrefix(S, Variable);
}
bool renameCallee(const MutationSite &S, std::string_view Callee) {
  S.IR.Names.SymbolTexts.set(S.N.getOperand(1), Callee);
  return true;
}
/// Makes the store write the first word of a zero-byte allocation.
bool overrunAllocation(const MutationSite &S) {
  Store &IR = S.IR;
  const NodeId Size = IR.addNode(Op::KCON, {IR.addSymbol("0")});
  const NodeId Call = IR.addNode(
      Op::JSR, {IR.addSymbol("malloc"), IR.addNode(Op::ARGKR, {Size, 1})});
  const NodeId Pointer = IR.addNode(Op::ACON, {IR.addAddress(".z9000")});
  const NodeId Block = IR.addNode(Op::DFRAR, {Call, 1});
  const NodeId Original = S.N.getId();
  return setOperand(S, 2, IR.addNode(Op::LDA, {Pointer, 0})) &&
         setOperand(S, 3, 0) &&
         replaceRoot(S, IR.addNode(Op::STA, {Block, Pointer, 0})) &&
         insertAfter(S, Original);
}
/// Makes the stored value a call on the old value, and reuses that call later.
bool reuseAlternate(const MutationSite &S) {
  Store &IR = S.IR;
  const NodeId Old =
      IR.addNode(Op::LD, {S.N.getLinkId(2), S.N.getOperand(3), SignedWord});
  const NodeId Call = IR.addNode(
      Op::JSR, {IR.addSymbol("next"), IR.addNode(Op::ARGIR, {Old, 1})});
  const NodeId Value = IR.addNode(Op::INEG, {Old});
  IR.setAlternate(Value, IR.addNode(Op::DFRIR, {Call, 1}));
  return setOperand(S, 1, Value) &&
         insertAfter(S, IR.addNode(Op::FREEIR, {Value}));
}

// clang-format off
std::vector<Mutation> getStorageMutations() {
  return {
    IN_DUMP(VariableStorage, N.is(Op::ST) && N.getAddress().is(Op::ACON) && declareVariable(S, N.getAddress(), {StorageClass::ForeignDummy, false, false, false, 0, 0})),
    IN_DUMP(CalleeStorage, isCall(S) && assign(S.IR.Header.Facts, S.IR.Header.Facts | Fact::Storage) &&
            assign(S.IR.Names.Variables[N.getOperand(1)].Storage, StorageClass::Based)),
    IN_DUMP(EntryList, assign(S.IR.Header.Facts, S.IR.Header.Facts | Fact::Storage) &&
            S.IR.Names.Entries.emplace_back(9000) != 0),
    IN_DUMP(AccessBounds, storesWordTo(S, "j") && redirectStore(S, 16, makeLocal(16)))
        .allowing({Rule::VariableAddress}),
    IN_DUMP(AccessAlignment, storesWordTo(S, "j") && redirectStore(S, 2, makeLocal(16)))
        .allowing({Rule::VariableAddress}),
    IN_DUMP(AccessBeforeStart, storesWordTo(S, "j") && setOperand(S, 2, S.IR.addNode(Op::ACON, {S.IR.addAddress("j", -4)})))
        .allowing({Rule::VariableAddress}),
    IN_DUMP(AddressBounds, isStore(S) && insertAfter(S, S.IR.addNode(Op::FREEAR, {S.IR.addNode(Op::ACON, {S.IR.addAddress("n", 8)})})) &&
            declareVariable(S, Node(S.IR.view(), S.IR.Nodes.size() - 2), makeLocal(4, true))),
    IN_DUMP(AddressName, storesWordTo(S, "j") && setOperand(S, 2, S.IR.addNode(Op::ACON, {S.IR.addAddress("other")})))
        .allowing({Rule::VariableAddress}),
    IN_DUMP(AllocationBounds, storesWordTo(S, "j") && overrunAllocation(S)),
    IN_DUMP(LocalInit, storesWordTo(S, "j") &&
            setOperand(S, 1, S.IR.addNode(Op::LD, {S.IR.addNode(Op::ACON, {S.IR.addAddress(".T9000")}), 0, SignedWord})) &&
            declareVariable(S, Node(S.IR.view(), S.IR.Nodes.size() - 2), makeLocal(4, true))),
    IN_DUMP(RuntimeSignature, N.is(Op::JSR) && hasNamePrefix(S, "f90io_ldw_end") && renameCallee(S, "__fd_sin_1")),
    IN_DUMP(ArgByValue, N.is(Op::GARG) && N.getLink(1).is(Op::ACON) && setOperand(S, 3, 6) && setOperand(S, 4, 1) &&
            setOperand(S, N.getLink(1), 1, S.IR.addAddress("0")))
        .allowing({Rule::BadAddress}),
    IN_DUMP(StatementLost, storesWordTo(S, "j") && eraseStatement(S) &&
            assign(S.IR.Header.Facts, S.IR.Header.Facts | Fact::EmittedNodes)),
    IN_DUMP(CallStale, storesWordTo(S, "j") && reuseAlternate(S)),
    IN_DUMP(OmpSchedule, N.is(Op::JSR) && hasNamePrefix(S, "__kmpc_for_static_init") &&
            setOperand(S, N.getLink(2).getLink(2).getLink(2).getLink(1), 1, S.IR.addSymbol("35"))),
  };
}

std::vector<Mutation> getStructureMutations() {
  return {
    IN_DUMP(BlockList, assign(S.getBlock().List.Next, S.Block)),
    IN_DUMP(BlockList, assign(S.getBlock().List.Next, 70000)),
    IN_DUMP(StatementList, assign(S.getStatement().List.Next, S.Statement))
        .allowing({Rule::JumpEndsBlock}),
    IN_DUMP(StatementList, assign(S.getBlock().First, 70000))
        .allowing({Rule::JumpEndsBlock}),
    IN_SNAPSHOT(ListPrev, assign(S.getStatement().List.Prev, 70000)),
    IN_SNAPSHOT(ListFree, assign(S.IR.Header.Blocks.FirstFree, S.Block)),
    IN_DUMP(UniqueIds, S.Block > 1 && assign(S.getBlock().Label, S.IR.Blocks[1].Label))
        .allowing({Rule::BranchTarget}),
    IN_DUMP(OpcodeValid, setOpcode(S, Op::Invalid)),
    IN_DUMP(LinkRange, (N.getInfo().LinkMask & 1) != 0 && setOperand(S, 1, 0))
        .allowing({Rule::CseEvaluated}),
    IN_DUMP(LinkRange, (N.getInfo().LinkMask & 2) != 0 && setOperand(S, 2, 70000))
        .allowing({Rule::CseEvaluated}),
    IN_DUMP(LinkRange, assign(S.getStatement().Root, -1))
        .allowing({Rule::CseEvaluated}),
    IN_DUMP(LinkAcyclic, (N.getInfo().LinkMask & 1) != 0 && setOperand(S, 1, S.getStatement().Root)),
    IN_DUMP(LinkKind, N.is(Op::AADD, Op::ST, Op::KMUL) && setOperand(S, 2, S.IR.addNode(Op::FCON, {9000})))
        .allowing({Rule::LoopTempInit}),
    IN_DUMP(LinkNotTerminal, N.is(Op::GARG) && setOperand(S, 1, 2)),
    IN_DUMP(AltResult, N.hasAlternate() && N.getKind() == Kind::SP && setOperand(S, AltOperand, 1)),
    IN_DUMP(SymbolPresent, N.role() == Role::Constant && setOperand(S, 1, 0)),
    IN_DUMP(SymbolRole, N.role() == Role::Constant && setOperand(S, 1, S.IR.Blocks[1].Label)),
    IN_SNAPSHOT(SymbolSort, N.role() == Role::Constant && setOperand(S, 1, S.IR.Blocks[1].Label)),
    IN_SNAPSHOT(NameRange, N.role() == Role::Load && setOperand(S, 2, 70000)),
    IN_SNAPSHOT(DtypeRange, N.is(Op::GARG) && setOperand(S, 3, 0)),
    IN_DUMP(MemorySize, isStore(S) && setOperand(S, 4, Float8)),
    IN_DUMP(MemorySize, N.is(Op::LDSP, Op::LDDP) && setOperand(S, 3, SignedWord)),
    IN_DUMP(StorePair, N.is(Op::STDP) && setOpcode(S, Op::STSPSP)),
    IN_DUMP(BadAddress, isStore(S) && setOperand(S, 2, S.IR.addNode(Op::ACON, {S.IR.addAddress("0")})))
        .allowing({Rule::CseEvaluated, Rule::LoopTempInit}),
    IN_DUMP(AtomicSize, N.isAtomic() && setOperand(S, N.getInfo().CodeOperand, UndefinedSize)),
    IN_DUMP(AtomicOrder, N.is(Op::ATOMICRMWI) && setOperand(S, 5, N.getLinkId(1))),
    IN_DUMP(CmpxchgParts, N.is(Op::CMPXCHG_OLDI, Op::CMPXCHG_SUCCESS) && setOperand(S, 1, N.getLink(1).getLinkId(1))),
  };
}

std::vector<Mutation> getCallMutations() {
  return {
    IN_DUMP(AltCall, isCall(S) && setOperand(S, AltOperand, 1)),
    IN_DUMP(AltCallee, N.is(Op::GJSR) && setOperand(S, 1, 9000)),
    IN_DUMP(ResultOfCall, N.role() == Role::Result && setOperand(S, 1, 1)),
    IN_DUMP(ResultRegister, N.role() == Role::Result && setOperand(S, 2, 7)),
    IN_DUMP(ArgChain, N.is(Op::ARGAR, Op::GARG) && setOperand(S, 2, N.getLinkId(1))),
    IN_DUMP(ArgValue, N.is(Op::GARG) && setOperand(S, 1, 1)),
    IN_DUMP(ArgDtypeClass, N.is(Op::GARG) && N.getLink(1).getKind() == Kind::IR && setOperand(S, 3, Real8Type)),
    IN_DUMP(ArgRegisterUnique, N.is(Op::DASP) && setOperand(S, 3, S.IR.addNode(Op::DASP, {N.getLinkId(1), N.getOperand(2), 1}))),
    IN_DUMP(AltArguments, N.is(Op::GARG) && setOperand(S, 1, S.IR.addNode(Op::ICON, {9000})))
        .allowing({Rule::ArgDtypeClass, Rule::RuntimeSignature}),
    IN_SNAPSHOT(StaticLinkLeak, isCall(S) && !N.getSymbols().getCallee(N.getOperand(1)).IsInternal &&
                N.getAlternate().getLink(2).getLink(2).is(Op::Null) &&
                setOperand(S, N.getAlternate().getLink(2), 2,
                    S.IR.addNode(Op::GARG, {S.IR.addNode(Op::ACON, {9000}), 1, AddressType, 0})))
        .allowing({Rule::SymbolSort}),
    IN_SNAPSHOT(CalleeArguments, N.is(Op::QJSR) && hasNamePrefix(S, "__fs_") && setOperand(S, 2, 1)),
    IN_SNAPSHOT(CalleeResult, N.is(Op::DFRSP) && N.getLink(1).is(Op::QJSR) && setOpcode(S, Op::DFRDP) &&
                renameCallee({S.IR, N.getLink(1), S.Statement, S.Block}, "own_function"))
        .allowing({Rule::AltResult}),
    IN_SNAPSHOT(CalleeHiddenResult, N.is(Op::GARGRET) && setOpcode(S, Op::GARG)),
    IN_DUMP(ThrowLabel, N.is(Op::GJSR) && setOperand(S, 3, 9000))
        .allowing({Rule::ThrowFlag, Rule::ThrowPair}),
    IN_DUMP(ThrowFlag, toggleFlag(S, StatementFlag::CanThrow)),
    IN_DUMP(ThrowFlag, isCall(S) && S.isRoot() && setOperand(S, N.getAlternate(), 3, -1)),
    IN_DUMP(ThrowPair, isStore(S) && N.getLink(1).getLink(1).is(Op::JSR) && N.getLink(1).role() == Role::Result &&
            setOperand(S, N.getLink(1).getLink(1).getAlternate(), 3, -1)),
    IN_SNAPSHOT(ThrowEndsBlock, isCall(S) && S.isRoot() && setOperand(S, N.getAlternate(), 3, -1) &&
                toggleFlag(S, StatementFlag::CanThrow) && insertNopAfter(S)),
    IN_DUMP(SincosPair, N.is(Op::FNSIN, Op::FNCOS) && setOperand(S, 1, N.getLink(1).getLinkId(1))),
    IN_DUMP(CseEvaluated, N.is(Op::LDA) && N.getLink(1).is(Op::ACON) &&
            insertAfter(S, S.IR.addNode(Op::FREEAR, {S.IR.addNode(Op::CSEAR, {S.IR.addNode(Op::ACON, {9000})})})))
        .allowing({Rule::JumpEndsBlock}),
    IN_DUMP(CallOneBlock, isCall(S) && S.isRoot() && S.Block + 1 < S.IR.Blocks.size() &&
            assign(S.IR.Statements.back().Root, N.getId()) && assign(S.IR.Statements.back().Flags, S.getStatement().Flags))
        .allowing({Rule::ExitShape}),
    IN_DUMP(SideEffectOnce, S.isRoot() && (isCall(S) || (isStore(S) && N.getLink(1).is(Op::ATOMICRMWI))) && insertAfter(S, N.getId())),
    IN_DUMP(ResultThenExit, N.role() == Role::ResultMove && insertNopAfter(S)),
  };
}

std::vector<Mutation> getFlowMutations() {
  return {
    IN_DUMP(RootOpcode, isStore(S) && N.getLink(1).role() != Role::Result && replaceRoot(S, N.getLinkId(1)))
        .allowing({Rule::CseEvaluated, Rule::LoopTempInit}),
    IN_DUMP(FlagBranch, toggleFlag(S, StatementFlag::Branches)),
    IN_DUMP(FlagStore, toggleFlag(S, StatementFlag::Stores)),
    IN_DUMP(FlagCall, isCall(S) && S.isRoot() && toggleFlag(S, StatementFlag::Calls)),
    IN_DUMP(FlagQjsr, N.is(Op::QJSR) && hasNamePrefix(S, "__mth") && toggleFlag(S.getBlock(), BlockFlag::MathCall)),
    IN_DUMP(ConditionCode, isConditionalBranch(S) && setOperand(S, 2, 7)),
    IN_DUMP(JumpEndsBlock, N.is(Op::JMP, Op::JMPM) && insertNopAfter(S)),
    IN_SNAPSHOT(BranchEndsBlock, isConditionalBranch(S) && insertNopAfter(S)),
    IN_DUMP(BranchTarget, isConditionalBranch(S) && setOperand(S, 3, 9000)),
    IN_DUMP(BranchTarget, N.is(Op::JMP) && setOperand(S, 1, S.IR.Blocks[1].Label)),
    IN_DUMP(SwitchShape, N.is(Op::JMPM) && setOperand(S, 3, N.getOperand(4))),
    IN_SNAPSHOT(SwitchTable, N.is(Op::JMPM) && assign(S.IR.Names.JumpTables[N.getOperand(3)].back(), 9000)),
    IN_DUMP(FlagFallthrough, !N.is(Op::JMP) && S.isRoot() && S.getStatement().List.Next == 0 &&
            toggleFlag(S.getBlock(), BlockFlag::FallsThrough)),
    IN_DUMP(EntryShape, N.is(Op::ENTRY) && toggleFlag(S.getBlock(), BlockFlag::Entry)),
    IN_DUMP(EntryShape, isStore(S) && insertAfter(S, 2)),
    IN_DUMP(EntryLabel, toggleFlag(S.getBlock(), BlockFlag::EntryLabel)),
    IN_DUMP(EntryNoFallIn, N.is(Op::JMP) && hasFlag(S.IR.Blocks[S.Block + 1], BlockFlag::Entry) && eraseStatement(S)),
    IN_DUMP(ExitShape, N.is(Op::EXIT) && eraseStatement(S))
        .allowing({Rule::ResultThenExit}),
    IN_DUMP(ExitShape, toggleFlag(S.getBlock(), BlockFlag::Last))
        .allowing({Rule::ResultThenExit}),
    IN_DUMP(LoopHead, isLatch(S) && S.IR.Blocks[S.Block + 1].First != 0 &&
            insertAfter({S.IR, N, S.IR.Blocks[S.Block + 1].First, S.Block + 1}, N.getId()))
        .allowing({Rule::ExitShape}),
    IN_DUMP(LoopEntry, isLatch(S) && insertAfter({S.IR, N, 1, 1}, N.getId()))
        .allowing({Rule::TempInit}),
    IN_DUMP(LoopCounted, isLatch(S) && toggleFlag(getTargetBlock(S), BlockFlag::Head)),
    IN_DUMP(OmpPairs, isCall(S) && (hasNamePrefix(S, "__kmpc_end") || hasNamePrefix(S, "__kmpc_for_static_fini")) && eraseStatement(S)),
    IN_DUMP(LoopTempInit, isStore(S) && hasNamePrefix(S, ".dY") && !N.getLink(1).getLink(1).is(Op::LD) &&
            !N.getLink(1).is(Op::IDIV) && eraseStatement(S)),
    IN_DUMP(TempInit, isStore(S) && hasNamePrefix(S, "__gtid") && eraseStatement(S)),
    IN_SNAPSHOT(DeclaredType, isStore(S) && N.getSymbols().getNameType(N.getName()).Bytes != 0 && flipWidth(S)),
    IN_DUMP(TempWidth, isStore(S) && hasNamePrefix(S, ".dY") && flipWidth(S)),
    IN_DUMP(VariableWidth, isStore(S) && (hasNamePrefix(S, "j") || hasNamePrefix(S, "k")) && flipWidth(S)),
    IN_DUMP(VariableAddress, N.is(Op::LD) && hasNamePrefix(S, "j") &&
            setOperand(S, 1, S.IR.addNode(Op::LDA, {S.IR.addNode(Op::ACON, {S.IR.addAddress(".c0001")}), 0}))),
    IN_DUMP(BridgeOpcode, N.is(Op::FTANH) && setOperand(S, AltOperand, 0)),
    IN_DUMP(BridgeStatement, isStore(S) && replaceRoot(S, S.IR.addNode(Op::VZST, {N.getLinkId(2)}))),
    IN_DUMP(CopyBeforeEntry, N.is(Op::SMOVEJ) && insertAfter({S.IR, N, 1, 1}, N.getId())),
  };
}
// clang-format on

} // namespace

std::vector<Mutation> getMutations() {
  std::vector<Mutation> All = getStructureMutations();
  for (const std::vector<Mutation> &Group :
       {getCallMutations(), getFlowMutations(), getStorageMutations()})
    All.insert(All.end(), Group.begin(), Group.end());
  return All;
}

} // namespace ili::test

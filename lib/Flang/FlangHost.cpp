#include "Flang/FlangHost.h"

#include "Analysis/LinkChecks.h"
#include "Flang/Rewrites.h"
#include "Plugin/CrashHandler.h"
#include "Plugin/Invocation.h"

#include <csignal>
#include <cstdlib>

#include "Flang/FlangOpcodes.h"
#include "ilm.h"

namespace ili {

unsigned ili_verify_ilm = 0;
const void *ili_verify_ilm_frame = nullptr;

namespace {

constexpr SourceTree FlangTree = {ILI_FLANG_ROOT, ILI_FLANG2_SOURCE_DIR,
                                  ILI_FLANG2_BINARY_DIR};

/// main()'s argv, which is above every frame of the stack.
char **ProgramArguments = nullptr;

/// glibc passes main()'s arguments to a constructor.
[[gnu::constructor]] void handleProgramStart(int, char **Arguments) {
  ProgramArguments = Arguments;
  runCrashHelperIfRequested(Arguments, FlangTree);
}

const char *getIlmName(uint32_t Opcode) {
  return Opcode != 0 && Opcode < N_ILM ? ilms[Opcode].name : "";
}

template <class Record, class Storage>
void updateArray(RecordArray &Array, const Storage &Area) {
  // Before the first routine there are no arrays, and a view needs record 0.
  static const Record Empty = {};
  Array.Base = reinterpret_cast<const char *>(Area.stg_base);
  Array.Count = Area.stg_avail;
  if (Array.Base == nullptr)
    Array = {reinterpret_cast<const char *>(&Empty), 1, sizeof Empty};
}

template <class Record> constexpr void describeList(ListArray &List) {
  List.Stride = sizeof(Record);
  List.NumberIsIndex = true;
  List.Next = offsetof(Record, next);
  List.Prev = offsetof(Record, prev);
  List.Line = offsetof(Record, lineno);
  List.File = offsetof(Record, findex);
  List.Flags = offsetof(Record, flags);
}

// Flags are bit-fields, so each mask is found by setting the flag in a zeroed
// record. The locals `iltb` and `bihb` shadow the globals in Flang's macros.

uint32_t findMask(StatementFlag Flag) {
  struct {
    ILT stg_base[1];
  } iltb{};
  ILT_EX(0) = Flag == StatementFlag::Calls;
  ILT_BR(0) = Flag == StatementFlag::Branches;
  ILT_SET_CAN_THROW(0, Flag == StatementFlag::CanThrow);
  ILT_ST(0) = Flag == StatementFlag::Stores;
  ILT_DELETE(0) = Flag == StatementFlag::Deletable;
  ILT_FREE(0) = Flag == StatementFlag::Free;
  return ILT_FLAGS(0);
}

uint64_t findMask(BlockFlag Flag) {
  static_assert(offsetof(BIH, flags2) == offsetof(BIH, flags) + 4,
                "the two flag words are read as one");
  struct {
    BIH stg_base[1];
  } bihb{};
  BIH_PAR(0) = Flag == BlockFlag::Parallel;
  BIH_FT(0) = Flag == BlockFlag::FallsThrough;
  BIH_EN(0) = Flag == BlockFlag::Entry;
  BIH_EX(0) = Flag == BlockFlag::Calls;
  BIH_XT(0) = Flag == BlockFlag::Exit;
  BIH_LAST(0) = Flag == BlockFlag::Last;
  BIH_ZTRP(0) = Flag == BlockFlag::ZeroTrip;
  BIH_NOMERGE(0) = Flag == BlockFlag::NoMerge;
  BIH_QJSR(0) = Flag == BlockFlag::MathCall;
  BIH_HEAD(0) = Flag == BlockFlag::Head;
  BIH_CS(0) = Flag == BlockFlag::Critical;
  BIH_PARSECT(0) = Flag == BlockFlag::Section;
  BIH_ENLAB(0) = Flag == BlockFlag::EntryLabel;
  BIH_TASK(0) = Flag == BlockFlag::Task;
  return BIH_FLAGS(0) | uint64_t{BIH_FLAGS2(0)} << 32;
}

template <class Flag> const auto *getFlagMasks() {
  static std::array<decltype(findMask(Flag())),
                    static_cast<size_t>(Flag::Count)>
      Masks;
  for (size_t Index = 0; Index < Masks.size(); ++Index)
    Masks[Index] = findMask(static_cast<Flag>(Index));
  return Masks.data();
}

/// Fills in the nodes and opcodes. Everything but the array's bounds is
/// constant.
[[gnu::always_inline]] inline void describeNodes(View &Layout) {
  static_assert(sizeof(ILI::opc) >= sizeof(uint16_t), "opcodes have 16 bits");
  Layout.Nodes.Base = reinterpret_cast<const char *>(ilib.stg_base);
  Layout.Nodes.Count = ilib.stg_avail;
  Layout.Nodes.Stride = sizeof(ILI);
  Layout.Nodes.Opcode = offsetof(ILI, opc);
  for (uint32_t Slot = 0; Slot < MAX_OPNDS; ++Slot)
    Layout.Nodes.Operands[Slot] = offsetof(ILI, opnd) + Slot * sizeof(int);
  Layout.Nodes.Operands[MAX_OPNDS] = offsetof(ILI, alt);
  Layout.Opcodes = {flang::Rows.data(), flang::Rows.size()};
}

View describeArrays() {
  View Layout{};
  describeNodes(Layout);
  Layout.HasUnknownBridge = flang::HasUnknownBridge;

  describeList<ILT>(Layout.Statements);
  Layout.Statements.Root = offsetof(ILT, ilip);

  describeList<BIH>(Layout.Blocks);
  Layout.Blocks.Label = offsetof(BIH, label);
  Layout.Blocks.First = offsetof(BIH, first);
  Layout.Blocks.Last = offsetof(BIH, last);

  Layout.Statements.FlagMasks = getFlagMasks<StatementFlag>();
  Layout.Blocks.FlagMasks = getFlagMasks<BlockFlag>();
  Layout.Facts = Fact::WholeRoutine | Fact::BackLinks | Fact::Declarations |
                 Fact::OptLevel | Fact::Storage | Fact::Attributes;
  return Layout;
}

} // namespace

FlangHost::FlangHost() : Live(describeArrays()), Sites(FlangTree, getIlmName) {
  Live.Names = &Names;
}

void FlangHost::clearCurrentIlm() {
  ili_verify_ilm = 0;
  ili_verify_ilm_frame = ProgramArguments;
}

const View &FlangHost::getNodeView() {
  Live.Nodes.Base = reinterpret_cast<const char *>(ilib.stg_base);
  Live.Nodes.Count = ilib.stg_avail;
  return Live;
}

bool FlangHost::isInvalidWhenNew(NodeId Id) {
  // With a local view, the compiler folds the offsets into the check.
  View Nodes;
  describeNodes(Nodes);
  return isNewNodeInvalid(Node(Nodes, Id));
}

const View &FlangHost::getRoutine() {
  updateArray<ILI>(Live.Nodes, ilib);
  updateArray<ILT>(Live.Statements, iltb);
  updateArray<BIH>(Live.Blocks, bihb);
  Live.Statements.FirstFree = iltb.stg_free;
  Live.Blocks.FirstFree = bihb.stg_free;
  // gbl.entbih is the last ENTRY, not the first block.
  Live.FirstBlock = readField<BlockId>(Live.Blocks.Base, Live.Blocks.Next);
  Names.clearCaches();
  Live.RoutineName = Names.getSymbolText(gbl.currsub);
  Live.OptLevel = flg.opt;
  Live.HostTraits =
      flang::HostTraits | (XBIT(125, 0x8) ? HostTrait::TrueIsOne : 0);
  Live.SymbolCount = stb.stg_avail;
  Live.NameCount = nmeb.stg_avail;
  Live.TypeCount = stb.dt.stg_avail;
  Live.CopiesLowered = CopiesLowered;
  addWrongRewrites(Live);
  Live.Facts = EmittedNodes.isComplete() ? Live.Facts | Fact::EmittedNodes
                                         : Live.Facts & ~Fact::EmittedNodes;
  return Live;
}

SourcePosition FlangHost::getPosition() {
  const Text Included = Names.getFilePath(gbl.findex);
  return {Included.Size != 0 || gbl.file_name == nullptr
              ? Included
              : toText(gbl.file_name),
          gbl.lineno};
}

Text FlangHost::getTargetName() { return toText(ILI_FLANG_TARGET); }

const Invocation &FlangHost::getInvocation() {
  if (!Compile)
    Compile = describeInvocation(ProgramArguments, gbl.src_file, gbl.file_name);
  return *Compile;
}

CrashContext FlangHost::getCrashContext() {
  const auto Routine = static_cast<unsigned>(gbl.currsub);
  return {Routine > NOSYM && Routine < stb.stg_avail ? SYMNAME(gbl.currsub)
                                                     : "",
          getIlmName(ili_verify_ilm)};
}

const CreationSite &FlangHost::getCreationSite(IRUnit Unit) {
  const CallStack *Stack = Stacks.find(Unit);
  const CreationSite &Site =
      Sites.resolve(Stack != nullptr ? *Stack : CallStack{});
  if (const char *Warning = Sites.takeWarning())
    print(toText(Warning));
  return Site;
}

const char *FlangHost::getEnvironment(const char *Name) {
  return std::getenv(Name);
}

void FlangHost::print(Text Message) {
  std::fwrite(Message.Data, 1, Message.Size, stderr);
}

void FlangHost::appendToDump(Text Line) {
  if (gbl.dbgfil != nullptr && gbl.dbgfil != stderr)
    std::fwrite(Line.Data, 1, Line.Size, gbl.dbgfil);
}

void FlangHost::trap() { std::raise(SIGTRAP); }

} // namespace ili

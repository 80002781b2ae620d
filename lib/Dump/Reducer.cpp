// Delta debugging: applies one edit at a time, and keeps it if the target
// finding remains and no new finding appears.
#include "ili/Dump/Reducer.h"

#include "ili/Analysis/Routine.h"
#include "ili/Dump/Writer.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace ili {
namespace {

/// A copy of a routine from which records can be removed.
struct EditableRoutine {
  struct StatementEntry {
    StatementRecord Record;
    /// An index into Blocks.
    uint32_t Block;
  };

  explicit EditableRoutine(const Store &);

  /// Removes the nodes that are reachable from neither a statement nor
  /// TargetNode. The others keep their order, and out-of-range links are
  /// unchanged.
  void compact(const OpcodeTable &);
  /// Replaces the contents of \p Out, except its header and symbols.
  void build(Store &Out) const;

  /// DumpLine holds each node's index in the original routine.
  std::vector<NodeRecord> Nodes;
  std::vector<StatementEntry> Statements;
  std::vector<BlockRecord> Blocks;
  NodeId TargetNode = 0;
  /// The rewrites whose result is TargetNode.
  std::vector<WrongRewrite> Rewrites;
};

/// Returns the link operands of \p Record, including the alternate.
OperandRange getLinks(const NodeRecord &Record, const OpcodeTable &Table) {
  const OpcodeInfo &Info = getOpcodeInfo(Table, Record.Opcode);
  const bool HasAlternate =
      Info.isValid() && Record.Operands[AltOperand - 1] != 0;
  return OperandRange(Info.LinkMask |
                      (HasAlternate ? makeMask(AltOperand - 1) : 0));
}

EditableRoutine::EditableRoutine(const Store &IR) : Nodes(IR.Nodes) {
  for (NodeId Id = 0; Id < Nodes.size(); ++Id)
    Nodes[Id].DumpLine = Id;
  const View V = IR.view();
  const Routine R(V);
  for (const Block &B : R.blocks())
    Blocks.push_back(IR.Blocks[B.getId()]);
  for (const Statement &Stmt : R.statements())
    Statements.push_back({IR.Statements[Stmt.getId()], Stmt.getBlockIndex()});
}

void EditableRoutine::compact(const OpcodeTable &Table) {
  std::vector<NodeId> NewId(Nodes.size());
  std::vector<NodeId> Worklist;
  const auto MarkReachable = [&](NodeId Id) {
    if (Id != 0 && Id < Nodes.size() && std::exchange(NewId[Id], 1) == 0)
      Worklist.push_back(Id);
  };
  // Every routine starts with the NULL that ends argument chains.
  MarkReachable(1);
  MarkReachable(TargetNode);
  for (const StatementEntry &Stmt : Statements)
    MarkReachable(Stmt.Record.Root);
  while (!Worklist.empty()) {
    const NodeRecord &Record = Nodes[Worklist.back()];
    Worklist.pop_back();
    for (const unsigned Operand : getLinks(Record, Table))
      MarkReachable(static_cast<NodeId>(Record.Operands[Operand - 1]));
  }

  NodeId Count = 1;
  for (NodeId Id = 1; Id < Nodes.size(); ++Id)
    if (NewId[Id] != 0)
      Nodes[NewId[Id] = Count++] = Nodes[Id];
  Nodes.resize(Count);
  const auto Renumber = [&](NodeId Id) {
    return Id < NewId.size() ? NewId[Id] : Id;
  };
  for (NodeRecord &Record : Nodes)
    for (const unsigned Operand : getLinks(Record, Table))
      Record.Operands[Operand - 1] = static_cast<int32_t>(
          Renumber(static_cast<NodeId>(Record.Operands[Operand - 1])));
  for (StatementEntry &Stmt : Statements)
    Stmt.Record.Root = Renumber(Stmt.Record.Root);
  TargetNode = Renumber(TargetNode);
}

void EditableRoutine::build(Store &Out) const {
  Out.Rewrites = Rewrites;
  for (WrongRewrite &Rewrite : Out.Rewrites)
    Rewrite.Result = TargetNode;
  Out.Nodes = Nodes;
  Out.Statements.resize(1);
  Out.Blocks.resize(1);
  const auto CopySourceLocation = [](ListRecord &To, const ListRecord &From) {
    To.Line = From.Line;
    To.File = From.File;
  };
  auto Stmt = Statements.begin();
  for (uint32_t Index = 0; Index < Blocks.size(); ++Index) {
    const BlockRecord &Block = Blocks[Index];
    const BlockId NewBlock =
        Out.addBlock(Block.Flags, Block.Label, Block.List.Number);
    CopySourceLocation(Out.Blocks[NewBlock].List, Block.List);
    for (; Stmt != Statements.end() && Stmt->Block == Index; ++Stmt) {
      const StatementRecord &Record = Stmt->Record;
      const StatementId Id =
          Out.addStatement(Record.Root, Record.Flags, Record.List.Number);
      CopySourceLocation(Out.Statements[Id].List, Record.List);
    }
  }
}

class Reducer {
public:
  Reducer(const Store &Original, const Finding &Target, Verifier &Checker,
          Level CheckLevel);

  /// Returns false if the unedited copy does not reproduce the finding.
  bool run();
  View getResult() {
    Best.build(CandidateStore);
    return getCandidateView();
  }

private:
  /// Identifies a finding independently of renumbering.
  using FindingKey = std::tuple<Rule, Severity, NodeId, unsigned, uint32_t>;

  static FindingKey getKey(const View &, const Finding &, NodeId OriginalNode);
  static size_t getSize(const EditableRoutine &R) {
    return R.Nodes.size() + R.Statements.size() + R.Blocks.size();
  }
  View getCandidateView() const {
    View V = CandidateStore.view();
    V.Names = &Original.Names;
    return V;
  }
  const OpcodeInfo &getInfo(NodeId Id) const {
    return getOpcodeInfo(Table,
                         Id < Best.Nodes.size() ? Best.Nodes[Id].Opcode : 0);
  }
  NodeId getLink(NodeId Id, unsigned Operand) const {
    return static_cast<NodeId>(Best.Nodes[Id].Operands[Operand - 1]);
  }

  template <class Edit> bool tryEdit(Edit Change);
  template <class T, class Remove>
  bool removeRanges(const std::vector<T> &Records, Remove Erase);
  bool removeStatements();
  bool removeBlocks();
  bool redirect(NodeId User, unsigned Operand, NodeId To);
  bool shortenPath();
  bool simplifyCall(NodeId Call);
  bool simplifyLink(NodeId User, unsigned Operand);
  bool simplifyNodes();

  const Store &Original;
  const OpcodeTable &Table;
  Verifier &Checker;
  Level CheckLevel;
  FindingKey TargetKey;
  std::set<FindingKey> OriginalKeys;
  /// A constant of each kind, which can replace an expression.
  std::map<KindSet, NodeRecord> Constants;
  EditableRoutine Best;
  Store CandidateStore;
  /// The number of nodes, statements and blocks that may still be verified.
  int64_t Budget = 40'000'000;
  size_t SmallestSize = SIZE_MAX;
  /// The number of edits kept since the routine last became smaller.
  size_t StallCount = 0;
};

Reducer::Reducer(const Store &Original, const Finding &Target,
                 Verifier &Checker, Level CheckLevel)
    : Original(Original), Table(Original.Header.Opcodes), Checker(Checker),
      CheckLevel(CheckLevel), Best(Original) {
  const View V = Original.view();
  TargetKey = getKey(V, Target, Target.Location.Node);
  for (const Finding &F : Checker.verifyRoutine(V, CheckLevel).Findings)
    OriginalKeys.insert(getKey(V, F, F.Location.Node));
  for (const NodeRecord &Record : Best.Nodes) {
    const OpcodeInfo &Info = getOpcodeInfo(Table, Record.Opcode);
    if (Info.NodeRole == Role::Constant ||
        (Info.NodeRole == Role::Address &&
         Original.Names.getAddressConstant(Record.Operands[0]).Kind ==
             AddressConstant::Symbol))
      Constants.emplace(Info.ResultKinds, Record);
  }
  Best.TargetNode = Target.Location.Node;
  for (const WrongRewrite &Record : Original.Rewrites)
    if (Record.Result == Best.TargetNode && Record.Line == Target.SourceLine &&
        !Target.Subject.empty())
      Best.Rewrites.push_back(Record);
  CandidateStore.Header = Original.Header;
  Budget += 40 * static_cast<int64_t>(Best.Nodes.size());
}

Reducer::FindingKey Reducer::getKey(const View &IR, const Finding &F,
                                    NodeId OriginalNode) {
  const IRLocation &Location = F.Location;
  uint32_t Number = 0;
  if (OriginalNode == 0)
    Number = Location.Statement != 0
                 ? IR.Statements.getNumber(Location.Statement)
                 : IR.Blocks.getNumber(Location.Block);
  return {F.RuleId, F.Severity, OriginalNode, Location.Operand, Number};
}

template <class Edit> bool Reducer::tryEdit(Edit Change) {
  if (Budget < 0)
    return false;
  Budget -= static_cast<int64_t>(getSize(Best));
  EditableRoutine Candidate = Best;
  Change(Candidate);
  Candidate.compact(Table);
  Candidate.build(CandidateStore);
  const View V = getCandidateView();
  bool HasTarget = false;
  for (const Finding &F : Checker.verifyRoutine(V, CheckLevel).Findings) {
    const FindingKey Key =
        getKey(V, F, CandidateStore.Nodes[F.Location.Node].DumpLine);
    if (OriginalKeys.count(Key) == 0)
      return false;
    HasTarget |= Key == TargetKey;
  }
  if (!HasTarget)
    return false;
  // A redirected link may make a node unused only after a later edit. Bound the
  // number of such edits, since in a cycle it never does.
  if (getSize(Candidate) < SmallestSize) {
    SmallestSize = getSize(Candidate);
    StallCount = 0;
  } else if (++StallCount > SmallestSize) {
    return false;
  }
  Best = std::move(Candidate);
  return true;
}

/// Tries to remove ranges of decreasing length from \p Records, a member of
/// Best. It starts at the end, because later statements depend on earlier ones.
template <class T, class Remove>
bool Reducer::removeRanges(const std::vector<T> &Records, Remove Erase) {
  // Keep the last, which is the exit.
  const auto Count = [&] { return std::max<size_t>(Records.size(), 1) - 1; };
  bool Changed = false;
  for (size_t Length = (Count() + 1) / 2; Length != 0;
       Length = Length == 1 ? 0 : (Length + 1) / 2) {
    // Keep the first, which is the entry.
    for (size_t End = Count(); End > 1 && Budget >= 0;) {
      const size_t Begin = End > Length ? End - Length : 1;
      const bool IsRemoved = tryEdit(
          [&](EditableRoutine &Candidate) { Erase(Candidate, Begin, End); });
      Changed |= IsRemoved;
      // Short ranges overlap, to find pairs that can only be removed together.
      End = IsRemoved || Length > 3 ? Begin : End - 1;
    }
  }
  return Changed;
}

bool Reducer::removeStatements() {
  return removeRanges(Best.Statements, [&](EditableRoutine &Candidate,
                                           size_t Begin, size_t End) {
    auto &Statements = Candidate.Statements;
    for (size_t Index = Begin; Index < End; ++Index)
      if (getInfo(Statements[Index].Record.Root).NodeRole == Role::Branch)
        Candidate.Blocks[Statements[Index].Block].Flags |=
            blockFlags(BlockFlag::FallsThrough);
    Statements.erase(Statements.begin() + static_cast<ptrdiff_t>(Begin),
                     Statements.begin() + static_cast<ptrdiff_t>(End));
  });
}

bool Reducer::removeBlocks() {
  return removeRanges(Best.Blocks, [](EditableRoutine &Candidate, size_t Begin,
                                      size_t End) {
    auto &Blocks = Candidate.Blocks;
    Blocks.erase(Blocks.begin() + static_cast<ptrdiff_t>(Begin),
                 Blocks.begin() + static_cast<ptrdiff_t>(End));
    llvm::erase_if(Candidate.Statements, [&](const auto &Stmt) {
      return Stmt.Block >= Begin && Stmt.Block < End;
    });
    for (auto &Stmt : Candidate.Statements)
      Stmt.Block -= Stmt.Block >= End ? static_cast<uint32_t>(End - Begin) : 0;
  });
}

bool Reducer::redirect(NodeId User, unsigned Operand, NodeId To) {
  return To != User && To != getLink(User, Operand) &&
         (getInfo(To).ResultKinds & getInfo(User).OperandKinds[Operand - 1]) !=
             0 &&
         tryEdit([&](EditableRoutine &Candidate) {
           Candidate.Nodes[User].Operands[Operand - 1] =
               static_cast<int32_t>(To);
         });
}

/// Shortens the path from a root to the node of the finding.
bool Reducer::shortenPath() {
  std::vector<std::pair<NodeId, unsigned>> Users(Best.Nodes.size());
  std::vector<NodeId> Worklist;
  for (const auto &Stmt : Best.Statements)
    Worklist.push_back(Stmt.Record.Root);
  for (size_t Index = 0; Index < Worklist.size(); ++Index) {
    const NodeId User = Worklist[Index];
    if (User >= Users.size())
      continue;
    for (const unsigned Operand : getLinks(Best.Nodes[User], Table))
      if (const NodeId To = getLink(User, Operand);
          To < Users.size() && Users[To].first == 0 && To != 0) {
        Users[To] = {User, Operand};
        Worklist.push_back(To);
      }
  }
  // From that node to the root. The size bound ends the loop in a cycle.
  std::vector<NodeId> Path;
  for (NodeId Id = Best.TargetNode; Id != 0 && Path.size() < Users.size();
       Id = Users[Id].first)
    Path.push_back(Id);
  for (size_t Top = Path.size(); Top-- > 2 && Budget >= 0;)
    for (size_t Low = 0; Low + 1 < Top; Low = Low * 2 + 1)
      if (redirect(Path[Top], Users[Path[Top - 1]].second, Path[Low]))
        return true;
  return false;
}

/// Drops the alternate, or the same argument from both chains.
bool Reducer::simplifyCall(NodeId Call) {
  const NodeId Alternate = getLink(Call, AltOperand);
  if (Alternate == 0)
    return false;
  if (tryEdit([&](EditableRoutine &Candidate) {
        Candidate.Nodes[Call].Operands[AltOperand - 1] = 0;
      }))
    return true;
  if (getInfo(Call).NodeRole != Role::Call ||
      getInfo(Alternate).NodeRole != Role::GenericCall)
    return false;
  std::array<std::pair<NodeId, unsigned>, 2> Links = {
      {{Call, 2}, {Alternate, 2}}};
  for (size_t Steps = 0; Steps < Best.Nodes.size(); ++Steps) {
    auto NextLinks = Links;
    for (auto &[User, Operand] : NextLinks) {
      User = getLink(User, Operand);
      Operand = getInfo(User).NextArgumentOperand;
      if (Operand == 0)
        return false;
    }
    if (tryEdit([&](EditableRoutine &Candidate) {
          for (size_t Side = 0; Side < Links.size(); ++Side)
            Candidate.Nodes[Links[Side].first]
                .Operands[Links[Side].second - 1] = static_cast<int32_t>(
                getLink(NextLinks[Side].first, NextLinks[Side].second));
        }))
      return true;
    Links = NextLinks;
  }
  return false;
}

/// Replaces an operand by a constant, the end of the argument chain, or one of
/// its own operands.
bool Reducer::simplifyLink(NodeId User, unsigned Operand) {
  const NodeId Old = getLink(User, Operand);
  if (getInfo(Old).LinkMask == 0)
    return false;
  if (const auto Constant = Constants.find(getInfo(Old).ResultKinds);
      Constant != Constants.end() && tryEdit([&](EditableRoutine &Candidate) {
        const auto It = llvm::find_if(Candidate.Nodes, [&](const auto &Record) {
          return Record.DumpLine == Constant->second.DumpLine;
        });
        const auto Id = static_cast<int32_t>(It - Candidate.Nodes.begin());
        if (It == Candidate.Nodes.end())
          Candidate.Nodes.push_back(Constant->second);
        // Replace every use, so that a call and its alternate still agree.
        for (NodeRecord &Record : Candidate.Nodes)
          for (const unsigned Link : getLinks(Record, Table))
            if (Record.Operands[Link - 1] == static_cast<int32_t>(Old))
              Record.Operands[Link - 1] = Id;
      }))
    return true;
  if (getInfo(Old).NextArgumentOperand != 0 && redirect(User, Operand, 1))
    return true;
  for (const unsigned Inner : OperandRange(getInfo(Old).LinkMask))
    if (redirect(User, Operand, getLink(Old, Inner)))
      return true;
  return false;
}

bool Reducer::simplifyNodes() {
  bool Changed = false;
  while (shortenPath())
    Changed = true;
  // A user has a higher id than its operands, so users are visited first.
  for (auto Id = static_cast<NodeId>(Best.Nodes.size()); Id-- > 1;) {
    if (Id >= Best.Nodes.size())
      continue;
    bool IsSimplified = simplifyCall(Id);
    for (const unsigned Operand :
         OperandRange(IsSimplified ? 0 : getInfo(Id).LinkMask))
      IsSimplified = IsSimplified || simplifyLink(Id, Operand);
    Changed |= IsSimplified;
  }
  return Changed;
}

bool Reducer::run() {
  if (!tryEdit([](EditableRoutine &) {}))
    return false;
  for (bool Changed = true; Changed;) {
    Changed = removeStatements();
    Changed |= removeBlocks();
    Changed |= simplifyNodes();
  }
  return true;
}

} // namespace

std::optional<std::string> reduceRoutine(const DumpRoutine &Parsed,
                                         const Finding &Target,
                                         Verifier &Checker, Level CheckLevel) {
  Reducer Reduction(Parsed.IR, Target, Checker, CheckLevel);
  if (!Reduction.run())
    return std::nullopt;
  if (!Parsed.Snapshot)
    return writeDump(Reduction.getResult());
  // The other fields describe the compile, or use the old node numbers.
  const SnapshotHeader &Header = *Parsed.Snapshot;
  SnapshotHeader Reduced{Header.Target, Header.Phase,     Header.Serial,
                         Header.Source, Header.Directory, Header.Disabled};
  Reduced.IsUnfinished = Header.IsUnfinished;
  return writeSnapshot(Reduction.getResult(), Reduced);
}

} // namespace ili

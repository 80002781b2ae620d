// A routine as ranges of blocks, statements and nodes:
//
//   const Routine R(IR);
//   for (const Block &B : R.blocks())
//     for (const Statement &Stmt : B.statements())
//       use(Stmt.root());
//
// Each range is finite and free of duplicates, even on malformed IR.
#ifndef ILI_ANALYSIS_ROUTINE_H
#define ILI_ANALYSIS_ROUTINE_H

#include "ili/Analysis/Budget.h"
#include "ili/IR/IRLocation.h"
#include "ili/Support/EpochMap.h"

#include <memory>
#include <utility>

namespace ili {

class Block;
class ListReader;
class Routine;
class Walk;

/// An index into Routine::blocks() or Routine::statements().
using ListIndex = uint32_t;
constexpr ListIndex NoListIndex = ~ListIndex{0};

/// An ILT: an element of a block's list, which evaluates one root node.
class Statement {
public:
  Statement(const Routine &Parent, StatementId Id, Node Root, uint32_t Flags,
            ListIndex Index, ListIndex BlockIndex, bool IsOnFreeList)
      : Root(Root), Parent(&Parent), Id(Id), Flags(Flags), Index(Index),
        BlockIndex(BlockIndex), IsOnFreeList(IsOnFreeList) {}

  const Routine &getRoutine() const { return *Parent; }
  ListIndex getIndex() const { return Index; }
  StatementId getId() const { return Id; }
  /// Returns the number that a dump prints.
  uint32_t getNumber() const { return Root.getView().Statements.getNumber(Id); }
  const Node &root() const { return Root; }
  operator IRLocation() const;
  bool hasFlag(StatementFlag Flag) const {
    return (Flags & getFlagMask(Root.getView(), Flag)) != 0;
  }
  bool isOnFreeList() const { return IsOnFreeList; }
  /// Returns NoListIndex if the statement is checked without its block.
  ListIndex getBlockIndex() const { return BlockIndex; }
  /// Requires getBlockIndex() != NoListIndex.
  const Block &getBlock() const;

  /// Reads the `next` field, and so does not require a block.
  StatementId getNextId() const {
    return Root.getView().Statements.getField(Id,
                                              Root.getView().Statements.Next);
  }
  bool endsBlock() const {
    return !Root.getView().Statements.contains(getNextId());
  }

private:
  Node Root;
  const Routine *Parent;
  StatementId Id;
  uint32_t Flags;
  ListIndex Index;
  ListIndex BlockIndex;
  bool IsOnFreeList;
};

/// A substitute for llvm::ArrayRef, which a public header cannot depend on.
template <class T> struct Span {
  const T *Begin;
  const T *End;

  const T *begin() const { return Begin; }
  const T *end() const { return End; }
  size_t size() const { return static_cast<size_t>(End - Begin); }
  const T &back() const { return End[-1]; }
};

/// Iterates over the nodes of one role, which are linked through indices.
class RoleRange {
public:
  RoleRange(const Node *Nodes, const uint32_t *PrevIndices, uint32_t Index)
      : Nodes(Nodes), PrevIndices(PrevIndices), Index(Index) {}
  RoleRange begin() const { return *this; }
  RoleRange end() const { return {Nodes, PrevIndices, NoListIndex}; }
  bool empty() const { return Index == NoListIndex; }
  bool operator!=(const RoleRange &RHS) const { return Index != RHS.Index; }
  const Node &operator*() const { return Nodes[Index]; }
  void operator++() { Index = PrevIndices[Index]; }

private:
  const Node *Nodes;
  const uint32_t *PrevIndices;
  uint32_t Index;
};

/// A BIH: a basic block, or at -O1 an extended basic block.
class Block {
public:
  const Routine &getRoutine() const { return *Parent; }
  ListIndex getIndex() const { return Index; }
  BlockId getId() const { return Id; }
  /// Returns the number that a dump prints.
  uint32_t getNumber() const;
  /// Returns the symbol of the label, or 0.
  int32_t getLabel() const { return Label; }
  bool hasFlag(BlockFlag) const;
  bool isOnFreeList() const { return IsOnFreeList; }
  bool isLast() const;
  operator IRLocation() const { return {Id, 0, 0, 0}; }

  Span<Statement> statements() const;
  /// The statements have the positions [start, end).
  ListIndex getStartIndex() const { return Start; }
  ListIndex getEndIndex() const { return End; }
  bool empty() const { return Start == End; }
  /// These return an invalid node if the block is empty.
  const Node &getFirstRoot() const;
  const Node &getLastRoot() const;

private:
  friend class ListReader;

  const Routine *Parent;
  uint64_t Flags;
  BlockId Id;
  int32_t Label;
  ListIndex Index;
  ListIndex Start;
  ListIndex End;
  bool IsOnFreeList;
};

/// The blocks, statements and reachable nodes of a routine, and the cache of
/// its analyses. During the check of a single node, statement or block, it
/// contains only that part of the routine.
class Routine {
public:
  /// Establishes the same facts as a deep check of \p IR, which must outlive
  /// this object.
  explicit Routine(const View &IR);
  explicit Routine(const View &&) = delete;
  Routine();
  Routine(const Routine &) = delete;
  Routine &operator=(const Routine &) = delete;
  ~Routine();

  const View &getView() const { return *IR; }
  /// Returns true if all Fact bits in \p Required hold. Computes ControlFlow if
  /// the answer depends on it.
  bool hasFacts(uint32_t Required) const {
    const uint32_t Missing = Required & ~getKnownFacts();
    return Missing == 0 ||
           ((Missing & ~ControlFlowFacts) == 0 && hasControlFlowFacts(Missing));
  }
  /// Returns the Fact bits that are known without computing an analysis.
  uint32_t getKnownFacts() const {
    return SearchBudget.isExhausted() ? Facts : Facts | Fact::WithinBudget;
  }
  /// Returns true if the check follows links transitively.
  bool isDeep() const { return IsDeep; }
  bool isDeepRoutineCheck() const {
    return IsDeep && (Facts & Fact::RoutineScope) != 0;
  }

  /// Returns an analysis of this routine, which is computed on first use in
  /// each check. \p Analysis is constructed from the Routine, and its compute()
  /// replaces the result of the previous check.
  template <class Analysis>
  [[gnu::noinline]] const Analysis &getAnalysis() const;
  /// Returns true if \p Analysis has been computed in the current check.
  template <class Analysis> bool hasCachedAnalysis() const {
    const CachedAnalysis *Cached = findAnalysis(&AnalysisKey<Analysis>);
    return Cached != nullptr && Cached->Epoch == Epoch;
  }
  /// A search that is not linear consumes this, and stops when it is exhausted.
  Budget &getBudget() const { return SearchBudget; }
  /// Returns an empty map over node ids. The next call clears it.
  EpochMap<uint32_t> &getScratchMap() const {
    ScratchMap.reset(IR->Nodes.Count);
    return ScratchMap;
  }

  const std::vector<Block> &blocks() const { return Blocks; }
  const std::vector<Statement> &statements() const { return Statements; }
  const Block &getBlock(ListIndex Index) const { return Blocks[Index]; }
  const Statement &getStatement(ListIndex Index) const {
    return Statements[Index];
  }
  /// Returns the statements whose root is valid and is not a store.
  const std::vector<const Statement *> &nonStoreStatements() const {
    return NonStoreStatements;
  }
  /// Returns the first block with \p Label, or null.
  const Block *findBlockByLabel(int32_t Label) const;
  bool hasRepeatedLabel() const;
  /// Returns true if an invalid `next` field makes some blocks or statements
  /// unreachable.
  bool hasTruncatedList() const;

  /// Returns the nodes that are reachable from the statements, in post-order.
  /// At Level::Shallow, these are only the roots.
  Span<Node> nodes() const;
  /// Returns the nodes with a role, in reverse post-order.
  RoleRange nodes(Role) const;
  Node getNode(NodeId Id) const { return {*IR, Id}; }

  // These types are private to the library.
  const Walk &getWalk() const { return *NodeWalk; }
  const ListReader &getListReader() const { return *Lists; }

private:
  friend class Block;
  friend class Checker;
  friend class ListReader;

  struct CachedAnalysis {
    const void *Key;
    uint64_t Epoch;
    std::shared_ptr<void> Result;
  };

  /// Its address identifies \p Analysis.
  template <class Analysis> static constexpr char AnalysisKey = 0;
  static constexpr uint32_t ControlFlowFacts =
      Fact::JumpTables | Fact::ValidControlFlow | Fact::ValidLoops;

  /// Starts a check of \p NewIR, and invalidates all analyses.
  void reset(const View &NewIR, bool IsRoutineScope);
  /// Adds the facts that follow from the errors of Lists and NodeWalk.
  void addStructuralFacts();
  bool hasControlFlowFacts(uint32_t Required) const;
  CachedAnalysis *findAnalysis(const void *Key) const {
    for (CachedAnalysis &Cached : Cache)
      if (Cached.Key == Key)
        return &Cached;
    return nullptr;
  }

  const View *IR = nullptr;
  Node NullNode{};
  mutable uint32_t Facts = 0;
  bool IsDeep = true;
  /// Incremented for each check, which invalidates the Cache.
  uint64_t Epoch = 0;
  mutable std::vector<CachedAnalysis> Cache;
  mutable Budget SearchBudget;
  mutable EpochMap<uint32_t> ScratchMap;
  std::vector<Block> Blocks;
  std::vector<Statement> Statements;
  std::vector<const Statement *> NonStoreStatements;
  /// Maps labels to blocks; sorted.
  std::vector<std::pair<int32_t, ListIndex>> Labels;
  std::unique_ptr<ListReader> Lists;
  std::unique_ptr<Walk> NodeWalk;
};

inline Statement::operator IRLocation() const {
  return {BlockIndex != NoListIndex ? getBlock().getId() : 0, Id,
          Root.exists() ? Root.getId() : 0, 0};
}

template <class Analysis> const Analysis &Routine::getAnalysis() const {
  CachedAnalysis *Cached = findAnalysis(&AnalysisKey<Analysis>);
  if (Cached == nullptr)
    Cached = &Cache.emplace_back(CachedAnalysis{
        &AnalysisKey<Analysis>, 0, std::make_shared<Analysis>(*this)});
  // compute() may request other analyses, which invalidates Cached.
  auto &Result = *static_cast<Analysis *>(Cached->Result.get());
  if (std::exchange(Cached->Epoch, Epoch) != Epoch)
    Result.compute();
  return Result;
}

inline const Block &Statement::getBlock() const {
  return Parent->getBlock(BlockIndex);
}

inline uint32_t Block::getNumber() const {
  return Parent->getView().Blocks.getNumber(Id);
}
inline bool Block::hasFlag(BlockFlag Flag) const {
  return (Flags & getFlagMask(Parent->getView(), Flag)) != 0;
}
inline bool Block::isLast() const { return this == &Parent->blocks().back(); }
inline Span<Statement> Block::statements() const {
  return {Parent->statements().data() + Start,
          Parent->statements().data() + End};
}
inline const Node &Block::getFirstRoot() const {
  return empty() ? Parent->NullNode : Parent->getStatement(Start).root();
}
inline const Node &Block::getLastRoot() const {
  return empty() ? Parent->NullNode : Parent->getStatement(End - 1).root();
}

} // namespace ili

#endif

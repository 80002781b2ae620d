// A read-only description of the arrays of one routine. It points into the
// compiler's own storage or into a Store, and copies nothing. flang2 includes
// this header, so it is C++11 and needs no other package.
#ifndef ILI_IR_VIEW_H
#define ILI_IR_VIEW_H

#include "ili/IR/Symbols.h"

#include <cstring>

namespace ili {

struct OpcodeInfo;

/// Indexed by the opcode number that a node stores. Row 0 is the invalid
/// opcode.
struct OpcodeTable {
  const OpcodeInfo *Rows;
  uint32_t Count;
};

/// Indices into the arrays. Record 0 exists in each, and means "none".
using NodeId = uint32_t;
using StatementId = uint32_t;
using BlockId = uint32_t;

enum class StatementFlag : uint8_t {
#define ILI_STATEMENT_FLAG(Name, Word) Name,
#include "ili/IR/Flags.def"
  Count
};

enum class BlockFlag : uint8_t {
#define ILI_BLOCK_FLAG(Name, Word) Name,
#include "ili/IR/Flags.def"
  Count
};

/// Information that an input may lack. A rule that requires a missing fact is
/// skipped.
struct Fact {
  enum : uint32_t {
    None = 0,
    /// All blocks are present. The final dump of a routine with ENTRY omits
    /// some.
    WholeRoutine = 1U << 0,
    /// The `prev` and `last` fields and the free lists.
    BackLinks = 1U << 1,
    Declarations = 1U << 2,
    OptLevel = 1U << 3,
    /// The storage class, offset and size of variables and nmes.
    Storage = 1U << 11,
    /// Which nodes the expander emitted as statements.
    EmittedNodes = 1U << 12,
    /// The compiler checked its rewrites, and its expansions of ILMs.
    Rewrites = 1U << 13,
    Expansions = 1U << 14,
    /// The Fortran attributes of variables, such as VOLATILE and OPTIONAL.
    Attributes = 1U << 16,
    /// What the other routines of the compile provide to this one.
    Summaries = 1U << 17,
    InputFacts = Attributes | Summaries | WholeRoutine | BackLinks |
                 Declarations | OptLevel | Rewrites | Expansions | Storage |
                 EmittedNodes,
    // The verifier computes the rest.
    /// Every JMPM's case labels are known.
    JumpTables = 1U << 4,
    /// The statement and block lists are intact.
    ValidLists = 1U << 5,
    /// Every root is valid, and every branch has a target block.
    ValidControlFlow = 1U << 6,
    /// No reachable node has an invalid opcode, an out-of-range link or a
    /// cycle.
    ValidNodes = 1U << 7,
    /// Nothing jumps into the body of a counted loop.
    ValidLoops = 1U << 8,
    /// No analysis has exhausted the Budget.
    WithinBudget = 1U << 9,
    /// The check is of a routine, not of one node, statement or block.
    RoutineScope = 1U << 10,
    /// The opcode table says which opcodes the LLVM bridge supports.
    Bridge = 1U << 15,

    // What a rule needs in order to use each group of analyses.
    ControlFlow = WholeRoutine | ValidLists | ValidControlFlow | JumpTables,
    ArgumentChains = ValidNodes | WithinBudget,
    EvaluationOrder = ValidLists | WithinBudget,
    DataFlow = ControlFlow | EvaluationOrder | ValidNodes
  };
};

struct RecordArray {
  const char *Base;
  /// At least 1, for record 0.
  uint32_t Count;
  uint32_t Stride;

  bool contains(uint32_t Id) const { return Id - 1 < Count - 1; }
  const char *getRecord(uint32_t Id) const {
    return Base + static_cast<size_t>(Id) * Stride;
  }
};

template <class T> T readField(const char *Record, uint32_t Offset) {
  T Value;
  std::memcpy(&Value, Record + Offset, sizeof Value);
  return Value;
}

/// Fields are given as byte offsets into a record, and are 32 bits wide unless
/// noted.
struct NodeArray : RecordArray {
  /// 16 bits.
  uint32_t Opcode;
  /// The five operands, which must be contiguous, then the alternate.
  uint32_t Operands[6];
};

/// The fields that statements and blocks share.
struct ListArray : RecordArray {
  /// The number shown in a dump. With NumberIsIndex there is no such field.
  uint32_t Number;
  bool NumberIsIndex;
  /// Holds an index.
  uint32_t Next;
  /// Holds a number. It is compared, never followed.
  uint32_t Prev;
  uint32_t Line;
  uint32_t File;
  uint32_t Flags;
  /// The head of the free list, which is linked through Next; or 0.
  uint32_t FirstFree;

  uint32_t getField(uint32_t Id, uint32_t Offset) const {
    return readField<uint32_t>(getRecord(Id), Offset);
  }
  /// Returns an out-of-range \p Id unchanged.
  uint32_t getNumber(uint32_t Id) const {
    return NumberIsIndex || !contains(Id) ? Id : getField(Id, Number);
  }
};

struct StatementArray : ListArray {
  uint32_t Root;
  /// For each StatementFlag, its bit in the 32-bit flag field; or 0.
  const uint32_t *FlagMasks;
};

struct BlockArray : ListArray {
  uint32_t Label;
  /// Holds an index.
  uint32_t First;
  /// Holds a number.
  uint32_t Last;
  /// For each BlockFlag, its bit in the 64-bit flag field; or 0.
  const uint64_t *FlagMasks;
};

struct CrossRoutineFacts;
struct WrongRewrite;

struct View {
  NodeArray Nodes;
  StatementArray Statements;
  BlockArray Blocks;
  BlockId FirstBlock;
  OpcodeTable Opcodes;
  const Symbols *Names;
  Text RoutineName;
  uint32_t Facts;
  /// With Fact::OptLevel.
  int32_t OptLevel;
  /// With Fact::Declarations: one past the highest symbol, nme and dtype.
  uint32_t SymbolCount;
  uint32_t NameCount;
  uint32_t TypeCount;
  /// Block copies have been lowered (flang2's rm_smove).
  bool CopiesLowered;
  /// The stock dump shows that the bridge translated the whole routine.
  bool WasTranslated;
  /// The opcodes that the compiler's bridge supports could not be determined.
  bool HasUnknownBridge;
  /// The links that the stock dump does not print hold UnprintedLink.
  bool OmitsLinks;
  /// The properties of the compiler that made the routine; see lib/Target.
  uint32_t HostTraits;
  /// May be null. With Fact::Summaries, it has each table that the routine
  /// reads.
  const CrossRoutineFacts *CrossRoutine;
  const WrongRewrite *Rewrites;
  uint32_t RewriteCount;
};

constexpr uint32_t UnprintedLink = 0x80000000U;

inline uint32_t getFlagMask(const View &IR, StatementFlag Flag) {
  return IR.Statements.FlagMasks[static_cast<unsigned>(Flag)];
}
inline uint64_t getFlagMask(const View &IR, BlockFlag Flag) {
  return IR.Blocks.FlagMasks[static_cast<unsigned>(Flag)];
}

} // namespace ili

#endif

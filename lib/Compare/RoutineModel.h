// A routine as a graph of effects over expressions. It owns its data, and holds
// no node, block, label or symbol number that a verdict depends on.
#ifndef ILI_LIB_COMPARE_ROUTINEMODEL_H
#define ILI_LIB_COMPARE_ROUTINEMODEL_H

#include "Semantics/CounterexampleSearch.h"
#include "ili/Compare/RoutineComparison.h"
#include "ili/Dump/CreationSiteTable.h"
#include "ili/IR/Node.h"

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace ili::compare {

constexpr uint32_t NoIndex = ~uint32_t{0};

/// Equal hashes decide the verdict "same", so all 64 bits are mixed.
constexpr uint64_t combineHashes(uint64_t Seed, uint64_t Value) {
  uint64_t Hash = (Seed ^ (Seed >> 31)) * 0xBF58476D1CE4E5B9 + Value + 1;
  Hash = (Hash ^ (Hash >> 30)) * 0x94D049BB133111EB;
  return Hash ^ (Hash >> 31);
}
inline uint64_t hashString(std::string_view Text) {
  return std::hash<std::string_view>()(Text);
}

/// Appends \p Text, unless it is empty, to a comma-separated \p List.
inline void appendAttribute(std::string &List, std::string_view Text) {
  if (!Text.empty())
    List.append(List.empty() ? "" : ", ").append(Text);
}

struct ModelSymbol {
  std::string Name;
  /// Only symbols with equal identities may correspond. For a temporary or a
  /// label it is the class, and for a user's variable the name.
  std::string Identity;
  /// The properties that reach the generated code.
  std::string Properties;
  bool IsOutlinedRoutine = false;
  /// Not 0 for a literal that is the path of a source file. Its directory is
  /// ignored, since two builds may have separate checkouts.
  size_t SourcePathLength = 0;
  /// The first expression that has it as an operand, and that one's effect.
  uint32_t FirstUser = NoIndex;
  uint32_t FirstEffect = 0;
};

/// An opcode with those of its operands that are not links or symbols.
struct Operator {
  std::string Name;
  /// A constant's value, an offset, a memory size or a condition.
  std::string Immediate;
  /// Data types, alias information and registers.
  std::string Attributes;
  /// The hash of Name, Immediate and Attributes.
  uint64_t Hash = 0;
  /// For a memory access, the text of its nme.
  std::string DisplayName;
  Op Opcode = Op::Invalid;
  Role NodeRole = Role::Plain;
  Kind ResultKind = Kind::Terminal;
  bool IsVolatile = false;
  /// For the evaluator; unknown if the operator must be treated as opaque.
  OpSemantics Semantics;
  int32_t Code = 0;
  Value Constant;

  void computeHash() {
    Hash = combineHashes(combineHashes(hashString(Name), hashString(Immediate)),
                         hashString(Attributes));
  }
  bool hasSameOpcode(const Operator &Other) const {
    return Name == Other.Name && Immediate == Other.Immediate;
  }
  bool isCall() const {
    return NodeRole == Role::Call || NodeRole == Role::GenericCall;
  }
  /// Whether its first two operands may be exchanged.
  bool isCommutative() const {
    // The minimum of two reals depends on their order if one is a NaN.
    return Semantics.isCommutative() && Semantics.OperandCount == 2 &&
           (isInteger(Semantics.ResultKind) ||
            Semantics.is(Operation::Add, Operation::Multiply));
  }
};

/// Room for a node's operands, and for its alternate or a call's result.
using OperandList = boost::container::static_vector<uint32_t, AltOperand + 1>;

/// Its operands precede it in RoutineModel::Exprs.
struct Expr {
  uint32_t OperatorIndex = 0;
  /// For a leaf that is a symbol.
  uint32_t SymbolIndex = NoIndex;
  OperandList Operands;
  NodeId SourceNode = 0;
  /// Ignores which temporaries it uses, and the order of commutative operands.
  uint64_t ShapeHash = 0;
};

enum class EffectKind : uint8_t {
  /// The synthetic first effect.
  Start,
  /// An ENTRY, or a label whose address is taken.
  Entry,
  Store,
  /// A call or an atomic operation. Its last operand names its result.
  Call,
  /// Its successors are the next effect and then the target.
  Branch,
  Switch,
  Other
};

/// Unconditional jumps are not effects: an edge leads to their final target.
struct Edge {
  /// NoIndex at the end of the routine.
  uint32_t Target = NoIndex;
  /// The number of the first JMP statement on the way, or 0.
  uint32_t JumpStatement = 0;
};

struct Effect {
  EffectKind Kind = EffectKind::Other;
  bool IsReachable = false;
  uint32_t Root = 0;
  /// The unusual statement flags and the loop hints.
  std::string Flags;
  /// How many of the preceding effects are calls inside the same statement.
  uint32_t NestedCallCount = 0;
  boost::container::small_vector<Edge, 2> Successors;
  uint32_t StatementNumber = 0;
  int32_t Line = 0;
  int32_t File = 0;
};

struct RoutineModel {
  std::string Name;
  /// If set, the reason why the routine cannot be compared.
  std::string Error;
  std::vector<ModelSymbol> Symbols;
  std::vector<Operator> Operators;
  std::vector<Expr> Exprs;
  std::vector<Effect> Effects;
  /// The indices of the Start and Entry effects.
  std::vector<uint32_t> Entries;
  /// Equal for routines that differ only in numbering and in unused nodes.
  uint64_t Hash = 0;
  uint32_t NodeCount = 0;
  /// The Fact bits that ModelSymbol::Properties depends on.
  uint32_t SymbolFacts = 0;
  std::map<int32_t, std::string> FilePaths;
  CreationSiteTable CreationSites;

  const Operator &getOperator(uint32_t ExprIndex) const {
    return Operators[Exprs[ExprIndex].OperatorIndex];
  }
};

/// Safe on any IR. Leaves RoutineModel::CreationSites empty.
/// \p SourcePath is the compiled file, if the input names it.
RoutineModel buildRoutineModel(const View &, std::string_view SourcePath = {});

/// Returns the branch operator that is taken exactly when \p Branch is not.
std::optional<Operator> negateCondition(const Operator &Branch);

/// Prints the expression \p Root on one line. Those for which \p IsUnchanged
/// holds are abbreviated as far as the line's width requires, and \p Focus is
/// printed with its attributes.
std::string formatEffect(const RoutineModel &, uint32_t Root,
                         llvm::function_ref<bool(uint32_t)> IsUnchanged,
                         uint32_t Focus = NoIndex);

/// Indexed by ComparisonSide.
using ModelPair = std::array<const RoutineModel *, 2>;
/// \p Search caches its verdicts, so pass the same one for many routines.
RoutineComparison compareModels(const ModelPair &,
                                CounterexampleSearch &Search);

} // namespace ili::compare

#endif

#include "Analysis/Variables.h"

#include "Target/NamePatterns.h"
#include "ili/Analysis/Accesses.h"

#include <llvm/ADT/STLExtras.h>

#include <tuple>

namespace ili {

bool isDummyPointer(const Node &Address) {
  const Symbols &Names = Address.getSymbols();
  const Variable Base =
      Names.getVariable(Names.getAddressConstant(Address.getOperand(1)).Base);
  return Base.Storage != StorageClass::Unknown
             ? Base.PointsTo != 0
             : matchesNameClass<NameClass::DummyPointer>(getBaseName(Address));
}

/// Returns whether the address of \p A is an ACON, or an LDA of one.
static bool hasSimpleAddress(const Access &A) {
  const Node &Root = A.Address.Root;
  return A.isAtRoot() &&
         (A.Accessor.role() == Role::Load ||
          A.Accessor.role() == Role::Store) &&
         (Root.is(Op::ACON) ||
          (Root.is(Op::LDA) && Root.getLink(1).is(Op::ACON)));
}

static bool accessesWholeVariable(const Node &Accessor) {
  const NamePath Path = Accessor.getSymbols().getNamePath(Accessor.getName());
  const std::string Name(getVariableName(Accessor));
  if (Name.empty() || Path.HasMember || Path.HasSubscript ||
      Path.IndirectionCount != 0)
    return false;
  const Node Address = Accessor.getAddress();
  return Address.is(Op::ACON) ? getBaseName(Address) == Name
                              : isDummyPointer(Address.getLink(1));
}

static uint32_t getShape(const Access &A) {
  // A Cray pointer is both an integer and an address.
  const Kind Value = A.Accessor.getAccessKind();
  return static_cast<uint32_t>(Value == Kind::AR ? Kind::KR : Value) << 8 |
         A.Bytes;
}

static bool isConsistent(const ScalarAccess &LHS, const ScalarAccess &RHS) {
  return LHS.Address == RHS.Address && LHS.Shape == RHS.Shape;
}

/// Removes most nmes whose accesses are all consistent, so that those need no
/// sorting. The nmes that collide in the hash table remain.
static void removeConsistentNames(const Routine &R,
                                  std::vector<ScalarAccess> &Accesses) {
  constexpr uint32_t Conflict = ~uint32_t{0};
  // For each bucket, 1 plus the index of its first access, or Conflict.
  EpochMap<uint32_t> &Buckets = R.getScratchMap();
  const uint32_t BucketCount = R.getView().Nodes.Count;
  bool HasConflict = false;
  for (uint32_t Index = 0; Index < Accesses.size(); ++Index) {
    const ScalarAccess &A = Accesses[Index];
    uint32_t &First = Buckets.getOrCreate(A.Name % BucketCount);
    if (First == 0) {
      First = Index + 1;
    } else if (First != Conflict && !isConsistent(Accesses[First - 1], A)) {
      First = Conflict;
      HasConflict = true;
    }
  }
  if (!HasConflict)
    return Accesses.clear();
  llvm::erase_if(Accesses, [&](const ScalarAccess &A) {
    return Buckets[A.Name % BucketCount] != Conflict;
  });
}

void MixedAccesses::compute() {
  Accesses.clear();
  if (!R.isDeepRoutineCheck())
    return;
  const std::vector<Access> &All = R.getAnalysis<AccessFinder>().accesses();
  std::vector<ScalarAccess> Candidates;
  Candidates.reserve(All.size());
  for (const Access &A : All)
    if (const auto Name = static_cast<uint32_t>(A.Name);
        Name > uint32_t{VolatileName} && hasSimpleAddress(A))
      Candidates.push_back(
          {Name, A.Address.Root.getId(), A.Accessor.getId(), getShape(A)});
  removeConsistentNames(R, Candidates);
  llvm::sort(Candidates, [](const ScalarAccess &LHS, const ScalarAccess &RHS) {
    return std::tie(LHS.Name, LHS.Address, LHS.Id) <
           std::tie(RHS.Name, RHS.Address, RHS.Id);
  });
  forEachRun<ScalarAccess>(
      Candidates, [](const ScalarAccess &A) { return A.Name; },
      [&](llvm::ArrayRef<ScalarAccess> Group) {
        if (llvm::any_of(Group, [&](const ScalarAccess &A) {
              return !isConsistent(A, Group[0]);
            }))
          llvm::copy_if(Group, std::back_inserter(Accesses),
                        [&](const ScalarAccess &A) {
                          return accessesWholeVariable(R.getNode(A.Id));
                        });
      });
}

} // namespace ili

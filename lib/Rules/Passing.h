// How the bridge passes values to a callee, and reads its result.
#ifndef ILI_LIB_RULES_PASSING_H
#define ILI_LIB_RULES_PASSING_H

#include "Analysis/Chains.h"
#include "ili/IR/Node.h"

namespace ili {

/// Returns the kinds that can hold a type of \p Class, at some width.
inline KindSet getKindsOfClass(TypeClass Class) {
  constexpr KindSet Integers = makeMask(Kind::IR, Kind::KR, Kind::AR);
  static constexpr std::array<KindSet, 7> Kinds = {
      EveryKind,
      0,
      Integers,
      makeMask(Kind::HP, Kind::SP, Kind::DP, Kind::QP, Kind::X87, Kind::DD,
               Kind::F128),
      makeMask(Kind::CS, Kind::CD, Kind::CQ),
      Integers,
      EveryKind};
  return Kinds[static_cast<size_t>(Class)];
}

/// Returns true if \p Value has the class of \p Type. A real must also have its
/// width; an integer or an address may have any.
inline bool matchesTypeClass(const Node &Value, DataType Type) {
  KindSet Kinds = getKindsOfClass(Type.Class);
  if (Type.Class == TypeClass::Real)
    Kinds &= Type.Bytes == 4   ? makeMask(Kind::SP)
             : Type.Bytes == 8 ? makeMask(Kind::DP)
                               : ~makeMask(Kind::SP, Kind::DP);
  return (Value.getInfo().ResultKinds & Kinds) != 0;
}

} // namespace ili

#endif

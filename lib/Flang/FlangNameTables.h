// Bounds-checked access to flang2's symbol, nme and dtype tables. It includes
// Flang's headers, so include it last.
#ifndef ILI_LIB_FLANG_FLANGNAMETABLES_H
#define ILI_LIB_FLANG_FLANGNAMETABLES_H

#include "Flang/FlangSymbols.h"
#include "IR/NameDecoder.h"
#include "ili/IR/Node.h"

#include <algorithm>

#include "Flang/FlangHeaders.h"

namespace ili {

/// Symbol 0 has a record too, which is blank.
inline bool hasRecord(uint32_t Symbol) { return Symbol < stb.stg_avail; }
inline bool isSymbol(uint32_t Symbol) {
  return Symbol != 0 && hasRecord(Symbol);
}
inline bool isConstant(uint32_t Symbol) {
  return hasRecord(Symbol) && STYPEG(Symbol) == ST_CONST;
}
inline bool isProcedure(uint32_t Symbol) {
  return isSymbol(Symbol) &&
         (STYPEG(Symbol) == ST_PROC || STYPEG(Symbol) == ST_ENTRY);
}
inline TY_KIND getTypeKind(uint32_t Type) {
  return Type < stb.dt.stg_avail ? TY_KIND(stb.dt.stg_base[Type]) : TY_NONE;
}

/// Whether \p Symbol is a variable's copy in a target region. Its type is that
/// of its argument slot, and the bridge decides how it is addressed.
inline bool isOnDevice([[maybe_unused]] uint32_t Symbol) {
#ifdef OMPACCDEVSYMG
  return OMPACCDEVSYMG(Symbol);
#else
  return false;
#endif
}

inline const DataType &decodeType(uint32_t Type) {
  static constexpr auto ByKind = [] {
    std::array<DataType, TY_MAX + 1> Table{};
    const auto Set = [&](TypeClass Class, uint8_t Bytes, auto... Kinds) {
      ((Table[Kinds] = {Class, Bytes}), ...);
    };
    Set(TypeClass::Integer, 1, TY_BINT, TY_BLOG);
    Set(TypeClass::Integer, 2, TY_SINT, TY_SLOG);
    Set(TypeClass::Integer, 4, TY_INT, TY_LOG, TY_UINT, TY_WORD);
    Set(TypeClass::Integer, 8, TY_INT8, TY_LOG8, TY_UINT8, TY_DWORD);
    Set(TypeClass::Real, 4, TY_REAL);
    Set(TypeClass::Real, 8, TY_DBLE);
    Set(TypeClass::Real, 16, TY_QUAD);
    Set(TypeClass::Complex, 8, TY_CMPLX);
    Set(TypeClass::Complex, 16, TY_DCMPLX);
#ifdef TY_QCMPLX
    Set(TypeClass::Complex, 32, TY_QCMPLX);
#endif
    Set(TypeClass::Pointer, 8, TY_PTR);
    Set(TypeClass::Aggregate, 0, TY_CHAR, TY_NCHAR, TY_ARRAY, TY_STRUCT,
        TY_UNION);
    return Table;
  }();
  const unsigned Kind = getTypeKind(Type);
  return ByKind[Kind < ByKind.size() ? Kind : unsigned{TY_NONE}];
}

inline bool isVariable(int32_t Symbol) {
  const int Kind = isSymbol(Symbol) ? STYPEG(Symbol) : ST_UNKNOWN;
  return Kind == ST_VAR || Kind == ST_ARRAY || Kind == ST_STRUCT ||
         Kind == ST_UNION;
}

inline bool hasFixedShape(int32_t Variable) {
  return SCG(Variable) != SC_BASED && !ADJARRG(Variable) &&
         !ASUMSZG(Variable) && !ASSUMSHPG(Variable);
}

template <class Visitor> void forEachCase(int32_t Table, Visitor Visit) {
  // The limit ends the traversal of a cyclic list.
  for (int Case = SWELG(Table), Remaining = 1 << 22;
       Case > 0 && switch_base != nullptr && Remaining-- != 0;
       Case = switch_base[Case].next)
    Visit(switch_base[Case]);
}

template <class Visitor> void forEachEntry(Visitor Visit) {
  // In an outlined region, gbl.entries is still that of the enclosing routine.
  if (isSymbol(gbl.currsub) && OUTLINEDG(gbl.currsub))
    return Visit(gbl.currsub);
  for (int32_t Entry = gbl.entries, Remaining = stb.stg_avail;
       Entry > NOSYM && isSymbol(Entry) && Remaining-- != 0;
       Entry = SYMLKG(Entry))
    Visit(Entry);
}

/// The accessors that NameDecoder requires.
struct FlangNameTables {
  static NameStep getNameStep(uint32_t Name) {
    if (Name >= nmeb.stg_avail)
      return {};
    const NME &Entry = nmeb.stg_base[Name];
    // clang-format off
    const NameStep::StepKind Kind =
        Entry.type == NT_VAR  ? NameStep::Variable
      : Entry.type == NT_ARR  ? NameStep::Element
      : Entry.type == NT_IND  ? NameStep::Indirection
      : Entry.type <= NT_UNK  ? Entry.sym != 0 ? NameStep::Volatile : NameStep::Unknown
      : Entry.type != NT_MEM  ? NameStep::Safe
      : Entry.sym > NOSYM     ? NameStep::Member
      : Entry.sym == NOSYM    ? NameStep::ImaginaryPart : NameStep::RealPart;
    // clang-format on
    return {Kind, Entry.nm, Entry.sym, Entry.cnst};
  }

  [[gnu::always_inline]] static NamedObject
  getNamedObject(const NameStep &Step) {
    const int32_t Symbol = Step.Symbol;
    if (Step.Kind == NameStep::Variable && isVariable(Symbol))
      return {DTYPEG(Symbol), 0, SCG(Symbol) == SC_BASED,
              hasFixedShape(Symbol)};
    if (Step.Kind != NameStep::Member || validateMember(Symbol) == 0)
      return {};
    const bool IsPointee = (POINTERG(Symbol) || ALLOCATTRG(Symbol)) &&
                           getTypeKind(DTYPEG(Symbol)) != TY_PTR;
    return {DTYPEG(Symbol), ADDRESSG(Symbol), IsPointee, !IsPointee};
  }

  [[gnu::always_inline]] static VariableAttributes
  getCompanions(int32_t Symbol) {
    const auto Validate = [](int32_t Companion) {
      return isVariable(Companion) ? Companion : 0;
    };
    // mk_argasym() copies the descriptor of a dummy argument to its pointer.
    if ((SDSCG(Symbol) | MIDNUMG(Symbol) | CLENG(Symbol)) == 0 ||
        !isVariable(Symbol) || REDUCG(Symbol))
      return {};
    return {0,
            DESCARRAYG(Symbol) ? 0 : Validate(SDSCG(Symbol)),
            SCG(Symbol) == SC_BASED ? Validate(MIDNUMG(Symbol)) : 0,
            Validate(CLENG(Symbol)),
            0,
            0};
  }
  static bool isGenerated(int32_t Symbol) { return CCSYMG(Symbol); }
  static bool isDescriptor(int32_t Symbol) {
    return isSymbol(Symbol) && DESCARRAYG(Symbol);
  }
  static std::string getSymbolName(int32_t Symbol);
  static DataType getDataType(int32_t Type) { return decodeType(Type); }

  /// Unlike flang2's size_of(), it neither reports errors nor edits the type.
  static int64_t getElementBytes(int32_t Type) {
    const TY_KIND Class = getTypeKind(Type);
    if (Class == TY_CHAR || Class == TY_NCHAR)
      return getTypeField(Type, 1) * (Class == TY_NCHAR ? 2 : 1);
    return Class == TY_STRUCT || Class == TY_UNION ? getTypeField(Type, 2)
                                                   : decodeType(Type).Bytes;
  }

  static int32_t getFirstMember(int32_t Type) {
    const bool IsDerived =
        getTypeKind(Type) == TY_STRUCT || getTypeKind(Type) == TY_UNION;
    return IsDerived ? validateMember(getTypeField(Type, 1)) : 0;
  }
  static MemberInfo getMember(int32_t Symbol) {
    return {DTYPEG(Symbol), ADDRESSG(Symbol), validateMember(SYMLKG(Symbol))};
  }
  static int32_t validateMember(int32_t Symbol) {
    return isSymbol(Symbol) && STYPEG(Symbol) == ST_MEMBER ? Symbol : 0;
  }

  static ArrayShape getArrayShape(int32_t Type) {
    if (getTypeKind(Type) != TY_ARRAY)
      return {};
    const auto Element = static_cast<int32_t>(getTypeField(Type, 1));
    const ADSC *Bounds = getBounds(Type);
    if (Bounds == nullptr)
      return {Element};
    return {Element, AD_NUMDIM(Bounds), AD_NUMELM(Bounds), AD_ZBASE(Bounds)};
  }
  static int32_t getStride(int32_t Type, int Dimension) {
    return AD_MLPYR(getBounds(Type), Dimension);
  }

  static int64_t getTypeField(int32_t Type, int Field) {
    const unsigned Index = static_cast<unsigned>(Type) + Field;
    return Index < stb.dt.stg_avail ? stb.dt.stg_base[Index] : 0;
  }
  static const ADSC *getBounds(int32_t ArrayType) {
    const int64_t Index = getTypeField(ArrayType, 2);
    return Index > 0 && Index < aux.arrdsc_avl
               ? AD_DPTR(static_cast<DTYPE>(ArrayType))
               : nullptr;
  }
  static StoredConstant getConstant(int32_t Symbol) {
    if (!isConstant(Symbol))
      return {};
    return {decodeType(DTYPEG(Symbol)),
            {CONVAL1G(Symbol), CONVAL2G(Symbol), CONVAL3G(Symbol),
             CONVAL4G(Symbol)}};
  }
};

inline constexpr NameDecoder<FlangNameTables> Decoder;

} // namespace ili

#endif

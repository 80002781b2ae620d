// Decodes nmes, dtypes and constants from a compiler's tables.
#ifndef ILI_LIB_IR_NAMEDECODER_H
#define ILI_LIB_IR_NAMEDECODER_H

#include "Support/Formatting.h"
#include "ili/IR/Node.h"

#include <algorithm>
#include <array>
#include <optional>

namespace ili {

/// The spellings in snapshots and signatures, indexed by TypeClass.
inline constexpr std::array<std::string_view, 7> TypeClassKeywords = {
    "unknown", "void", "int", "real", "complex", "pointer", "aggregate"};

inline std::string_view getKeyword(TypeClass Class) {
  return TypeClassKeywords[static_cast<size_t>(Class) %
                           TypeClassKeywords.size()];
}

/// Returns \p Address as a dump prints it, `base,offset`.
inline std::string formatAddress(const Symbols &Names,
                                 AddressConstant Address) {
  if (Address.Kind == AddressConstant::Unknown)
    return "";
  std::string Base(Address.Base != 0 ? str(Names.getSymbolText(Address.Base))
                                     : "0");
  // The literal 0 must not read as an absolute address, nor a BOZ as a name.
  if (Address.Kind == AddressConstant::Literal &&
      (Base == "0" || Base[0] >= 'A'))
    Base.insert(0, "0");
  return Base.append(",").append(std::to_string(Address.Offset));
}

/// Returns what a procedure expects for its parameter \p Dummy.
inline ParameterKind classifyParameter(const Symbols &Names, int32_t Dummy) {
  const VariableAttributes Attributes = Names.getAttributes(Dummy);
  if (!Attributes.hasAny(Attribute::FromIlm) ||
      Attributes.hasAny(Attribute::Value | Attribute::Procedure))
    return ParameterKind::Unknown;
  if (!Names.getVariable(Dummy).IsCompilerGenerated)
    return Attributes.hasAny(Attribute::Pointer | Attribute::Allocatable)
               ? ParameterKind::Pointer
               : ParameterKind::Data;
  const VariableAttributes Owner = Names.getAttributes(Names.getOwner(Dummy));
  if (Owner.Pointer == Dummy &&
      Owner.hasAny(Attribute::Pointer | Attribute::Allocatable))
    return ParameterKind::Pointer;
  return Owner.Descriptor == Dummy && Owner.hasAny(Attribute::AssumedShape) &&
                 !Owner.hasAny(Attribute::Optional)
             ? ParameterKind::ArrayDescriptor
             : ParameterKind::Unknown;
}

/// One entry of the nme table, which selects a part of its Parent.
struct NameStep {
  enum StepKind : uint8_t {
    /// The index is out of range.
    Invalid,
    Unknown,
    Volatile,
    Variable,
    Member,
    RealPart,
    ImaginaryPart,
    Element,
    Indirection,
    Safe
  };
  StepKind Kind;
  int32_t Parent;
  /// The variable or member. For an Element or Indirection, nonzero if the
  /// subscript or offset is not Constant.
  int32_t Symbol;
  int64_t Constant;
};

/// The declaration of the variable or member of a NameStep.
struct NamedObject {
  /// A dtype; 0 if the symbol is not of the kind that the step requires.
  int32_t Type;
  /// Of a member, in its derived type.
  int64_t Offset;
  /// Its data is reached through a pointer of its own.
  bool IsPointee;
  /// Its bounds are those of its dtype, rather than computed at run time.
  bool HasFixedShape;
};

struct ArrayShape {
  /// A dtype; 0 if the type is not an array.
  int32_t ElementType;
  int Rank = 0;
  /// The symbols that hold the number of elements and the zero base.
  int32_t ElementCount = 0;
  int32_t ZeroBase = 0;
};

/// A constant in the symbol table. A scalar has its most significant word
/// first, and a scalar of at most 4 bytes is in the second word. A complex
/// constant of more than 8 bytes holds the symbols of its parts.
struct StoredConstant {
  DataType Type;
  std::array<int32_t, 4> Words;
};

struct MemberInfo {
  int32_t Type;
  int64_t Offset;
  /// The symbol of the next member of the derived type, or 0.
  int32_t Next;
};

/// It is a template, so that the accessors are inlined. \p Tables provides:
///
///   NameStep getNameStep(int32_t Name);
///   NamedObject getNamedObject(const NameStep &);
///   VariableAttributes getCompanions(int32_t Symbol); // without the flags
///   bool isGenerated(int32_t Symbol);
///   bool isDescriptor(int32_t Symbol);
///   std::string getSymbolName(int32_t Symbol);
///   DataType getDataType(int32_t Type);
///   StoredConstant getConstant(int32_t Symbol); // {} if it is not one
///   int64_t getElementBytes(int32_t Type); // of a type that is not an array
///   int32_t getFirstMember(int32_t Type); // 0 if it has none
///   MemberInfo getMember(int32_t Symbol);
///   ArrayShape getArrayShape(int32_t Type);
///   int32_t getStride(int32_t Type, int Dimension); // a symbol
///
/// The index of an element is the sum of each subscript times its stride, minus
/// the zero base.
template <class Tables> class NameDecoder {
public:
  /// Bounds the traversal of a cyclic path.
  static constexpr size_t MaxDepth = 64;

  constexpr explicit NameDecoder(Tables Source = {}) : Source(Source) {}

  [[gnu::always_inline]] ConstantBits getConstantBits(int32_t Symbol) const {
    const auto [Type, Words] = Source.getConstant(Symbol);
    if (Type.Class != TypeClass::Complex)
      return decodeScalar({Type, Words});
    if (Type.Bytes == 8)
      return {true, {joinWords(Words[1], Words[0])}};
    ConstantBits Bits = decodeScalar(Source.getConstant(Words[0]));
    const ConstantBits Imaginary = decodeScalar(Source.getConstant(Words[1]));
    std::copy_n(Imaginary.Words, Type.Bytes / 16, Bits.Words + Type.Bytes / 16);
    Bits.IsKnown &= Imaginary.IsKnown;
    return Bits;
  }
  [[gnu::always_inline]] std::optional<int64_t>
  getInteger(int32_t Symbol) const {
    const StoredConstant Constant = Source.getConstant(Symbol);
    if (Constant.Type.Class != TypeClass::Integer)
      return std::nullopt;
    return static_cast<int64_t>(decodeScalar(Constant).Words[0]);
  }

  /// Returns 0 if the size is not a constant.
  [[gnu::always_inline]] int64_t getTypeBytes(int32_t Type) const {
    const ArrayShape Shape = Source.getArrayShape(Type);
    const bool IsArray = Shape.ElementType != 0;
    const int64_t Count =
        IsArray ? getInteger(Shape.ElementCount).value_or(0) : 1;
    const int64_t Size =
        Source.getElementBytes(IsArray ? Shape.ElementType : Type);
    int64_t Bytes = 0;
    return Count > 0 && Size > 0 && !__builtin_mul_overflow(Count, Size, &Bytes)
               ? Bytes
               : 0;
  }

  /// Returns Symbols::getOwner() for each symbol below \p End. The first owner
  /// from \p First on has priority, and a declared variable over a temporary.
  std::vector<int32_t> findOwners(int32_t First, int32_t End) const {
    std::vector<int32_t> Owners(End);
    for (int32_t Owner = First; Owner < End; ++Owner) {
      const VariableAttributes Links = Source.getCompanions(Owner);
      if ((Links.Descriptor | Links.Pointer | Links.Length) == 0)
        continue;
      for (const int32_t Owned :
           {Links.Descriptor, Links.Pointer, Links.Length})
        if (Owned != 0 && Owned != Owner &&
            (Owners[Owned] == 0 ||
             (Source.isGenerated(Owners[Owned]) && !Source.isGenerated(Owner))))
          Owners[Owned] = Owner;
    }
    return Owners;
  }

  /// Returns \p Name as flang2's dump prints it.
  std::string format(int32_t Name) const {
    std::string Prefix;
    std::string Suffix;
    forEachStep(Name, [&](const NameStep &Step) {
      Prefix += formatPrefix(Step);
      Suffix.insert(0, formatSuffix(Step));
      return true;
    });
    return Prefix + Suffix;
  }

  NamePath getPath(int32_t Name) const {
    NamePath Path{};
    forEachStep(Name, [&](const NameStep &Step) {
      if (Step.Kind == NameStep::Variable)
        Path.Root = Step.Symbol;
      if (Step.Kind == NameStep::Variable || Step.Kind == NameStep::Member)
        Path.HasDescriptor |= Source.isDescriptor(Step.Symbol);
      Path.IndirectionCount += Step.Kind == NameStep::Indirection;
      Path.HasMember |= Step.Kind == NameStep::Member || isComplexPart(Step);
      Path.HasSubscript |= Step.Kind == NameStep::Element;
      return true;
    });
    return Path;
  }

  [[gnu::always_inline]] DataType getType(int32_t Name) const {
    DataType Result{};
    bool IsElement = false;
    bool IsPart = false;
    forEachStep(
        Name, [&](const NameStep &Step) __attribute__((always_inline)) {
          IsElement |= Step.Kind == NameStep::Element;
          IsPart |= isComplexPart(Step);
          if (Step.Kind == NameStep::Variable ||
              Step.Kind == NameStep::Member) {
            const int32_t Type = Source.getNamedObject(Step).Type;
            Result = Source.getDataType(
                IsElement ? Source.getArrayShape(Type).ElementType : Type);
          }
          return Step.Kind == NameStep::Element || isComplexPart(Step);
        });
    if (!IsPart)
      return Result;
    if (Result.Class != TypeClass::Complex)
      return {};
    return {TypeClass::Real, static_cast<uint8_t>(Result.Bytes / 2)};
  }

  [[gnu::always_inline]] MemoryLocation getLocation(int32_t Name) const {
    std::array<NameStep, MaxDepth> Steps;
    size_t Count = 0;
    forEachStep(Name, [&](const NameStep &Step) {
      Steps[Count++] = Step;
      return Step.Kind != NameStep::Indirection && Step.Kind != NameStep::Safe;
    });
    if (Count == 0 || Steps[Count - 1].Kind != NameStep::Variable)
      return {};
    Cursor Current;
    while (Count-- != 0) {
      const NameStep &Step = Steps[Count];
      if (Step.Kind == NameStep::Element)
        applySubscript(Step, Current);
      else if (isComplexPart(Step))
        applyComplexPart(Step, Current);
      else if (!applyObject(Step, Count == 0, Current))
        return {};
    }
    // Fewer subscripts than the rank do not identify an element.
    Current.Location.HasOffset &=
        Current.Dimension == 0 || !isArray(Current.Type);
    return Current.Location;
  }

  /// Returns the structure of \p Type, such as `real8[2]:48` for an array of
  /// rank 2 and 48 bytes. The members of a derived type appear as a hash.
  std::string formatType(int32_t Type) const {
    // Nested derived types can have exponentially many members.
    constexpr size_t MaxLength = 1 << 14;
    std::string Members;
    std::vector<int32_t> Worklist = {getFirstElementMember(Type)};
    while (!Worklist.empty() && Members.size() < MaxLength) {
      if (Worklist.back() == 0) {
        Worklist.pop_back();
        continue;
      }
      const MemberInfo Member = Source.getMember(Worklist.back());
      Members += std::to_string(Member.Offset) + formatOuterType(Member.Type);
      Members += ' ';
      Worklist.back() = Member.Next;
      Worklist.push_back(getFirstElementMember(Member.Type));
    }
    return formatOuterType(Type) +
           (Members.empty() ? "" : "{" + getStableHash(Members) + "}");
  }

private:
  static uint64_t joinWords(int32_t High, int32_t Low) {
    return uint64_t{static_cast<uint32_t>(High)} << 32 |
           static_cast<uint32_t>(Low);
  }
  [[gnu::always_inline]] static ConstantBits
  decodeScalar(const StoredConstant &Constant) {
    const auto &[Type, Words] = Constant;
    if (Type.Class != TypeClass::Integer && Type.Class != TypeClass::Real)
      return {};
    if (Type.Bytes == 16)
      return {true,
              {joinWords(Words[2], Words[3]), joinWords(Words[0], Words[1])}};
    const bool IsNegative = Type.Class == TypeClass::Integer && Words[1] < 0;
    return {true,
            {joinWords(Type.Bytes == 8 ? Words[0] : -IsNegative, Words[1])}};
  }

  int32_t getElementType(int32_t Type) const {
    return isArray(Type) ? Source.getArrayShape(Type).ElementType : Type;
  }
  int32_t getFirstElementMember(int32_t Type) const {
    return Source.getFirstMember(getElementType(Type));
  }
  std::string formatOuterType(int32_t Type) const {
    const int32_t Element = getElementType(Type);
    std::string Result(getKeyword(Source.getDataType(Element).Class));
    Result += std::to_string(getTypeBytes(Element));
    if (isArray(Type))
      Result += "[" + std::to_string(Source.getArrayShape(Type).Rank) +
                "]:" + std::to_string(getTypeBytes(Type));
    return Result;
  }

  /// The object that a prefix of the path denotes.
  struct Cursor {
    MemoryLocation Location{};
    int32_t Type = 0;
    /// The number of subscripts that have been applied to an array.
    int Dimension = 0;
  };

  static bool isComplexPart(const NameStep &Step) {
    return Step.Kind == NameStep::RealPart ||
           Step.Kind == NameStep::ImaginaryPart;
  }
  bool isArray(int32_t Type) const {
    return Source.getArrayShape(Type).ElementType != 0;
  }

  /// Visits the steps from \p Name to its root, while \p Visit returns true.
  template <class Visitor>
  [[gnu::always_inline]] void forEachStep(int32_t Name, Visitor Visit) const {
    for (size_t Depth = 0; Depth < MaxDepth; ++Depth) {
      const NameStep Step = Source.getNameStep(Name);
      if (Step.Kind == NameStep::Invalid || !Visit(Step) ||
          Step.Kind <= NameStep::Variable)
        return;
      Name = Step.Parent;
    }
  }

  std::string formatPrefix(const NameStep &Step) const {
    switch (Step.Kind) {
    case NameStep::Unknown:
      return "?";
    case NameStep::Volatile:
      return "?vol";
    case NameStep::Variable:
      return Source.getSymbolName(Step.Symbol);
    case NameStep::Indirection:
      return "*(";
    case NameStep::Safe:
      return "safe(";
    default:
      return "";
    }
  }

  std::string formatSuffix(const NameStep &Step) const {
    switch (Step.Kind) {
    case NameStep::Member:
      return "->" + Source.getSymbolName(Step.Symbol);
    case NameStep::RealPart:
      return "->real";
    case NameStep::ImaginaryPart:
      return "->imag";
    case NameStep::Element:
      return Step.Symbol != 0 ? "[i]"
                              : "[" + std::to_string(Step.Constant) + "]";
    case NameStep::Indirection:
      if (Step.Symbol != 0)
        return "+i)";
      if (Step.Constant == 0)
        return ")";
      return (Step.Constant > 0 ? "+" : "") + std::to_string(Step.Constant) +
             ")";
    case NameStep::Safe:
      return ")";
    default:
      return "";
    }
  }

  /// Returns false if the step's symbol is invalid.
  [[gnu::always_inline]] bool applyObject(const NameStep &Step, bool IsLast,
                                          Cursor &Current) const {
    const NamedObject Object = Source.getNamedObject(Step);
    if (Object.Type == 0)
      return false;
    MemoryLocation &Location = Current.Location;
    // The expander omits the subscripts of an element that it copies whole.
    Location.HasOffset &= !isArray(Current.Type);
    if (Object.IsPointee)
      Location = {0, true, 0, 0};
    else if (Step.Kind == NameStep::Variable)
      Location = {Step.Symbol, true, 0, 0};
    else
      addOffset(Location, static_cast<uint64_t>(Object.Offset));
    const bool IsFixed = Object.HasFixedShape || !isArray(Object.Type);
    Location.Bytes = IsFixed && IsLast ? getTypeBytes(Object.Type) : 0;
    Location.HasOffset &= IsFixed;
    Current.Type = Object.Type;
    Current.Dimension = 0;
    return true;
  }

  [[gnu::always_inline]] void applySubscript(const NameStep &Step,
                                             Cursor &Current) const {
    MemoryLocation &Location = Current.Location;
    const ArrayShape Shape = Source.getArrayShape(Current.Type);
    if (Current.Dimension >= Shape.Rank) {
      Location = {Location.BaseSymbol, false, 0, 0};
      return;
    }
    Location.HasOffset &= Step.Symbol == 0;
    Location.Bytes = 0;
    if (Location.HasOffset) {
      const auto Stride =
          getInteger(Source.getStride(Current.Type, Current.Dimension));
      const auto ZeroBase = getInteger(Shape.ZeroBase);
      Location.Bytes = getTypeBytes(Shape.ElementType);
      Location.HasOffset = Location.Bytes != 0 && Stride && ZeroBase;
      if (Location.HasOffset)
        addOffset(Location, (static_cast<uint64_t>(Step.Constant) * *Stride -
                             (Current.Dimension == 0 ? *ZeroBase : 0)) *
                                Location.Bytes);
    }
    if (++Current.Dimension == Shape.Rank)
      Current.Type = Shape.ElementType;
  }

  void applyComplexPart(const NameStep &Step, Cursor &Current) const {
    MemoryLocation &Location = Current.Location;
    const DataType Type = Source.getDataType(Current.Type);
    Location.HasOffset &= Type.Class == TypeClass::Complex;
    Location.Bytes = Type.Bytes / 2;
    if (Step.Kind == NameStep::ImaginaryPart)
      addOffset(Location, Location.Bytes);
  }

  /// Wraps, as the address does for a subscript that is far out of range.
  static void addOffset(MemoryLocation &Location, uint64_t Bytes) {
    Location.Offset = static_cast<int64_t>(Location.Offset + Bytes);
  }

  Tables Source;
};

} // namespace ili

#endif

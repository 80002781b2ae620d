#include "Report/MessageText.h"

#include "Support/Formatting.h"
#include "ili/Dump/Writer.h"

#include <array>

namespace ili {

std::string formatNodeReference(Node N) {
  const std::string Link = std::to_string(N.getId()) + "^";
  return N.exists() ? getOpcodeText(N) + " " + Link : Link;
}

static std::string formatMemorySize(int32_t Size) {
  if (Size == UndefinedSize)
    return "an undefined size";
  const unsigned Bytes = getSizeInBytes(Size);
  const std::string_view Name = getSizeName(Size);
  return (Name.empty() ? std::to_string(Size) : std::string(Name)) +
         (Bytes != 0 ? " (" + formatCount(Bytes, "byte") + ")" : "");
}

/// With \p ExplainKinds, returns `ir (32-bit integer)` rather than `ir`.
static std::string formatKind(Kind K, bool ExplainKinds) {
  constexpr std::array<std::pair<Kind, const char *>, 10> Descriptions = {
      {{Kind::IR, "32-bit integer"},
       {Kind::KR, "64-bit integer"},
       {Kind::AR, "address"},
       {Kind::HP, "16-bit real"},
       {Kind::SP, "32-bit real"},
       {Kind::DP, "64-bit real"},
       {Kind::QP, "128-bit real"},
       {Kind::CS, "complex of 32-bit reals"},
       {Kind::CD, "complex of 64-bit reals"},
       {Kind::CQ, "complex of 128-bit reals"}}};
  if (K == Kind::SingleSinCos)
    return "sp (an FSINCOS)";
  if (K == Kind::DoubleSinCos)
    return "dp (a DSINCOS)";
  if (K == Kind::CmpxchgDestination)
    return "ar (a CMPXCHG_DST)";
  std::string Out(getSpelling(K));
  for (const auto &[Candidate, Description] : Descriptions)
    if (ExplainKinds && Candidate == K)
      Out.append(" (").append(Description) += ')';
  return Out;
}

/// Spells a type as Fortran does: `integer(4)`, and `complex(8)` for 16 bytes.
static std::string formatType(TypeClass Class, int Bytes) {
  const auto WithKind = [](std::string Name, int KindParameter) {
    return KindParameter != 0
               ? Name.append("(").append(std::to_string(KindParameter)) + ")"
               : Name;
  };
  switch (Class) {
  case TypeClass::Integer:
    return WithKind("integer", Bytes);
  case TypeClass::Real:
    return WithKind("real", Bytes);
  case TypeClass::Complex:
    return WithKind("complex", Bytes / 2);
  case TypeClass::Void:
    return "void";
  case TypeClass::Pointer:
    return "pointer";
  case TypeClass::Aggregate:
    return "aggregate";
  default:
    return Bytes != 0 ? std::to_string(Bytes) + "-byte value" : "value";
  }
}

/// Returns `a, b or c`, with one item for each bit of \p Mask.
template <class Fn>
static std::string formatAlternatives(uint32_t Mask, Fn FormatBit) {
  std::string Out;
  for (; Mask != 0; Mask &= Mask - 1) {
    if (!Out.empty())
      Out += (Mask & (Mask - 1)) != 0 ? ", " : " or ";
    Out += FormatBit(__builtin_ctz(Mask));
  }
  return Out;
}

/// Returns \p Name in quotes, or if it is empty, \p Prefix and \p Number.
static std::string formatNameOrNumber(Text Name, const char *Prefix,
                                      int32_t Number) {
  return Name.Size != 0 ? "'" + truncateText(str(Name)) + "'"
                        : Prefix + std::to_string(Number);
}

static std::string formatArgument(const View &IR,
                                  const DiagnosticArgument &Part,
                                  bool ExplainKinds) {
  const auto Value = static_cast<int32_t>(Part.Value);
  const auto Mask = static_cast<uint32_t>(Part.Value);
  switch (Part.Kind) {
  case DiagnosticArgument::String:
    return Part.Literal;
  case DiagnosticArgument::Number:
    return std::to_string(Part.Value);
  case DiagnosticArgument::NodeIndex:
    return formatNodeReference(Node(IR, static_cast<NodeId>(Part.Value)));
  case DiagnosticArgument::Kinds:
    return formatAlternatives(Mask, [&](int Bit) {
      return formatKind(static_cast<Kind>(Bit), ExplainKinds);
    });
  case DiagnosticArgument::Sizes:
    return Mask != 0 && (Mask & (Mask - 1)) == 0
               ? formatMemorySize(__builtin_ctz(Mask))
               : formatAlternatives(Mask, getSizeName);
  case DiagnosticArgument::Size:
    return formatMemorySize(Value);
  case DiagnosticArgument::Symbol:
    return formatNameOrNumber(IR.Names->getSymbolText(Value), "symbol ", Value);
  case DiagnosticArgument::Name:
    return formatNameOrNumber(IR.Names->getNameText(Value), "name ", Value);
  case DiagnosticArgument::Type:
    return formatType(static_cast<TypeClass>(Value / 256), Value % 256);
  }
  return {};
}

std::string formatMessage(const View &IR, const DiagnosticText &Parts,
                          bool ExplainKinds) {
  std::string Out;
  for (const DiagnosticArgument &Part : Parts)
    Out += formatArgument(IR, Part, ExplainKinds);
  return Out;
}

} // namespace ili

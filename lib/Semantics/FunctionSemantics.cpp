// The semantics of the functions of libpgmath and of Flang's runtime, by name.
#include "Semantics/OpSemantics.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace ili {
namespace {

/// In a signature, the first letter is the result: `i` and `k` for integers,
/// `s`, `d` and `q` for reals, `c`, `z` and `y` for their complex forms, and
/// `*` for the type that the rest of the name gives.
struct LibraryFunction {
  std::string_view Name;
  ili::Operation Operation;
  std::string_view Signature;
};

constexpr std::array<LibraryFunction, 23> GenericFunctions = {{
    {"acos", Operation::ArcCosine, "**"},
    {"aint", Operation::Truncate, "**"},
    {"asin", Operation::ArcSine, "**"},
    {"atan", Operation::ArcTangent, "**"},
    {"atan2", Operation::ArcTangent, "***"},
    {"ceil", Operation::Ceiling, "**"},
    {"cos", Operation::Cosine, "**"},
    {"cosh", Operation::HyperbolicCosine, "**"},
    {"div", Operation::Divide, "***"},
    {"exp", Operation::Exponential, "**"},
    {"floor", Operation::Floor, "**"},
    {"log", Operation::Logarithm, "**"},
    {"log10", Operation::DecimalLogarithm, "**"},
    {"mod", Operation::Remainder, "***"},
    {"pow", Operation::Power, "***"},
    {"powi", Operation::Power, "**i"},
    {"powk", Operation::Power, "**k"},
    {"sign", Operation::TransferSign, "***"},
    {"sin", Operation::Sine, "**"},
    {"sinh", Operation::HyperbolicSine, "**"},
    {"sqrt", Operation::SquareRoot, "**"},
    {"tan", Operation::Tangent, "**"},
    {"tanh", Operation::HyperbolicTangent, "**"},
}};

/// Functions with irregular names, without the prefix `__mth_i_` or `ftn_i_`.
constexpr std::array<LibraryFunction, 39> SpecificFunctions = {{
    {"anint", Operation::Round, "ss"},
    {"cabs", Operation::Modulus, "sss"},
    {"cdabs", Operation::Modulus, "ddd"},
    {"cqabs", Operation::Modulus, "qqq"},
    {"ddim", Operation::PositiveDifference, "ddd"},
    {"dhypot", Operation::Modulus, "ddd"},
    {"dim", Operation::PositiveDifference, "sss"},
    {"dint", Operation::Truncate, "dd"},
    {"dnint", Operation::Round, "dd"},
    {"dpowd", Operation::Power, "ddd"},
    {"hypot", Operation::Modulus, "sss"},
    {"idim", Operation::PositiveDifference, "iii"},
    {"idnint", Operation::Round, "id"},
    {"ileadz", Operation::LeadingZeros, "ii"},
    {"ileadzi", Operation::LeadingZeros, "iii"},
    {"ipopcnt", Operation::CountOnes, "ii"},
    {"ipopcnti", Operation::CountOnes, "iii"},
    {"ipoppar", Operation::Parity, "ii"},
    {"ipoppari", Operation::Parity, "iii"},
    {"ipowi", Operation::Power, "iii"},
    {"iqnint", Operation::Round, "iq"},
    {"itrailz", Operation::TrailingZeros, "ii"},
    {"itrailzi", Operation::TrailingZeros, "iii"},
    {"jishft", Operation::ShiftBySignedCount, "iii"},
    {"kabs", Operation::Absolute, "kk"},
    {"kidim", Operation::PositiveDifference, "kkk"},
    {"kidnnt", Operation::Round, "kd"},
    {"kishft", Operation::ShiftBySignedCount, "kki"},
    {"kisign", Operation::TransferSign, "kkk"},
    {"kleadz", Operation::LeadingZeros, "kk"},
    {"knint", Operation::Round, "ks"},
    {"kpopcnt", Operation::CountOnes, "kk"},
    {"kpoppar", Operation::Parity, "kk"},
    {"kpowi", Operation::Power, "kki"},
    {"kpowk", Operation::Power, "kkk"},
    {"ktrailz", Operation::TrailingZeros, "kk"},
    {"nint", Operation::Round, "is"},
    {"qpowq", Operation::Power, "qqq"},
    {"rpowf", Operation::Power, "sss"},
}};

Kind getKindForLetter(char Letter) {
  constexpr std::string_view Letters = "iksdqczy";
  constexpr std::array Kinds = {Kind::IR, Kind::KR, Kind::SP, Kind::DP,
                                Kind::QP, Kind::CS, Kind::CD, Kind::CQ};
  const size_t Index = Letters.find(Letter);
  return Index < Kinds.size() ? Kinds[Index] : Kind::Terminal;
}

OpSemantics findFunction(llvm::ArrayRef<LibraryFunction> Functions,
                         std::string_view Name, char Type) {
  for (const LibraryFunction &Function : Functions) {
    if (Function.Name != Name)
      continue;
    const auto GetKind = [&](size_t Index) {
      return getKindForLetter(
          Function.Signature[Index] == '*' ? Type : Function.Signature[Index]);
    };
    OpSemantics Semantics{Function.Operation, false, GetKind(0)};
    for (size_t Index = 1; Index < Function.Signature.size(); ++Index)
      Semantics.OperandKinds[Semantics.OperandCount++] = GetKind(Index);
    return Semantics.ResultKind != Kind::Terminal ? Semantics : OpSemantics{};
  }
  return {};
}

/// Looks up a name such as `sin`, `dsin`, `alog` or `rpowi`. Complex functions
/// are omitted, because they return their result through memory.
OpSemantics getLegacyFunctionSemantics(llvm::StringRef Name) {
  if (const OpSemantics Semantics = findFunction(SpecificFunctions, Name, 0);
      Semantics.isKnown())
    return Semantics;
  if (const OpSemantics Semantics = findFunction(GenericFunctions, Name, 's');
      Semantics.isKnown())
    return Semantics;
  for (const std::string_view Prefix : {"a", "r", "d", "q"})
    if (Name.consume_front(Prefix))
      return findFunction(GenericFunctions, Name,
                          Prefix == "a" || Prefix == "r" ? 's' : Prefix[0]);
  return {};
}

} // namespace

OpSemantics getFunctionSemantics(std::string_view FullName) {
  if (FullName == ThenFunction)
    return {Operation::Then, false, Kind::Terminal, 2};
  llvm::StringRef Name = FullName;
  if (Name.consume_front("__mth_i_") || Name.consume_front("__fmth_i_") ||
      Name.consume_front("ftn_i_"))
    return getLegacyFunctionSemantics(Name);

  // The first letter selects the accuracy. The rest has the form `d_sin_1` or
  // `sd_sin_vex`.
  if (!Name.consume_front("__f") && !Name.consume_front("__p") &&
      !Name.consume_front("__r") && !Name.consume_front("__g"))
    return {};
  const bool HasLength = Name.find('_') == 1;
  if (!HasLength && !(Name.consume_front("s") && Name.find('_') == 1))
    return {};
  const char Type = Name[0];
  Name = Name.drop_front(2);
  const std::string_view Root = Name.substr(0, Name.find('_'));
  const std::string_view Suffix = Name.substr(Root.size());
  if (HasLength && Suffix != "_1" && Suffix != "_1v")
    return {};
  return findFunction(GenericFunctions, Root, Type);
}

} // namespace ili

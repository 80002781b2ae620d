// The spellings of the IR's enumerations in Flang's sources and dumps.
#include "ili/IR/Codes.h"
#include "ili/IR/OpcodeTable.h"

namespace ili {
namespace {

template <size_t Count, class Enum>
std::string_view
lookupSpelling(const std::array<std::string_view, Count> &Spellings,
               Enum Value) {
  const auto Index = static_cast<size_t>(Value);
  return Index < Count ? Spellings[Index] : std::string_view();
}

/// A kind is spelled like its link, without the suffix `lnk`.
constexpr std::array<std::string_view, FlangKindCount> LinkSpellings = {
    "trmlnk", "lnk",    "irlnk",  "hplnk",  "splnk", "dplnk",  "arlnk",
    "krlnk",  "cclnk",  "fcclnk", "qplnk",  "cslnk", "cdlnk",  "cqlnk",
    "128lnk", "256lnk", "512lnk", "x87lnk", "ddlnk", "f128lnk"};

} // namespace

std::string_view getSpelling(Kind Value) {
  const std::string_view Link = lookupSpelling(LinkSpellings, Value);
  return Value == Kind::Structural ? Link : Link.substr(0, Link.size() - 3);
}

std::string_view getSpelling(OpClass Value) {
  static constexpr std::array<std::string_view, 12> Spellings = {
      "null", "arth",  "branch", "cons",  "define", "load",
      "move", "other", "proc",   "store", "pload",  "pstore"};
  return lookupSpelling(Spellings, Value);
}

std::string_view getSpelling(Atomicity Value) {
  static constexpr std::array<std::string_view, 4> Spellings = {
      "-", "fence", "rmw", "cmpxchg"};
  return lookupSpelling(Spellings, Value);
}

std::string_view getSpelling(OperandType Value) {
  static constexpr std::array<std::string_view, 4> Spellings = {"", "sym",
                                                                "stc", "nme"};
  if (Value.Class == OperandClass::Link)
    return lookupSpelling(LinkSpellings, Value.ValueKind);
  if (Value.Class == OperandClass::Register)
    return Value.ValueKind == Kind::V128 ? "xmm" : getSpelling(Value.ValueKind);
  return lookupSpelling(Spellings, Value.Class);
}

std::string_view getSpelling(Target Value) {
  static constexpr std::array<std::string_view, 5> Spellings = {
      "x86_64", "aarch64", "ppc64le", "riscv64", "any"};
  return lookupSpelling(Spellings, Value);
}

std::string_view getSizeName(int32_t Size) {
  static constexpr std::array<std::string_view, Float10 + 1> Spellings = {
      "sb", "sh", "wd", "sl", "bt", "uh", "uw", "ul", "", "", "",  "db",
      "",   "",   "",   "i8", "",   "",   "",   "pt", "", "", "ep"};
  return lookupSpelling(Spellings, Size);
}

std::string_view getConditionName(int32_t Code) {
  static constexpr std::array<std::string_view, LastRealCondition + 1>
      Spellings = {"",      "eq",    "ne",    "lt",    "ge",    "le",   "gt",
                   "noteq", "notne", "notlt", "notge", "notle", "notgt"};
  return lookupSpelling(Spellings, Code);
}

} // namespace ili

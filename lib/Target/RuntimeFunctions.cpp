#include "Target/RuntimeFunctions.h"

#include "Target/NamePatterns.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace ili {
namespace {
namespace table {

// The vocabulary of RuntimeFunctions.def.
constexpr ArgumentEffect Unknown{ArgumentEffect::Unknown};
constexpr ArgumentEffect MayRead{ArgumentEffect::MayRead};
constexpr ArgumentEffect Value{ArgumentEffect::Value};
constexpr ArgumentEffect BlockSize{ArgumentEffect::BlockSize};
constexpr ArgumentEffect InnerBlockSize{ArgumentEffect::InnerBlockSize};
constexpr ArgumentEffect Input{ArgumentEffect::Input};
constexpr ArgumentEffect Output{ArgumentEffect::Output};
constexpr ArgumentEffect Source{ArgumentEffect::MayRead, 0, 0, true};
constexpr ArgumentEffect Destination{ArgumentEffect::Output, 0, 0, true};
constexpr ArgumentEffect Status{ArgumentEffect::Status};
constexpr ArgumentEffect Allocate{ArgumentEffect::Allocate};
constexpr ArgumentEffect AllocateZeroed{ArgumentEffect::AllocateZeroed};
constexpr ArgumentEffect Free{ArgumentEffect::Free};
constexpr ArgumentEffect FreeUnlessNull{ArgumentEffect::FreeUnlessNull};
constexpr ArgumentEffect NullTested{ArgumentEffect::NullTested};

constexpr uint8_t Tag = makeMask(DescriptorField::Tag);
constexpr uint8_t Rank = makeMask(DescriptorField::Rank);
constexpr uint8_t Length = makeMask(DescriptorField::ElementLength);
constexpr uint8_t Type = makeMask(DescriptorField::Type);
constexpr uint8_t LowerBound = makeMask(DescriptorField::FirstLowerBound);
constexpr uint8_t Extent = makeMask(DescriptorField::FirstExtent);

constexpr ArgumentEffect reads(uint8_t Fields) {
  return {ArgumentEffect::Descriptor, Fields, 0};
}
constexpr ArgumentEffect writes(uint8_t Fields) {
  return {ArgumentEffect::Descriptor, 0, Fields};
}
/// It reads \p Fields, and then may write the whole descriptor.
constexpr ArgumentEffect updates(uint8_t Fields) {
  return {ArgumentEffect::Output, Fields, 0};
}

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the file determines the length.
constexpr RuntimeFunction RuntimeTable[] = {
#define REGION(Name, Signature, Role, Region)                                  \
  {#Name,                                                                      \
   Signature,                                                                  \
   RuntimeLibrary::ILI_LIBRARY,                                                \
   RuntimeRole::Role,                                                          \
   OpenMpRegion::Region,                                                       \
   {}},
#define EFFECTS(Name, Signature, Role, Result, ...)                            \
  {#Name,                                                                      \
   Signature,                                                                  \
   RuntimeLibrary::ILI_LIBRARY,                                                \
   RuntimeRole::Role,                                                          \
   OpenMpRegion::None,                                                         \
   {RuntimeEffects::Result,                                                    \
    std::initializer_list<ArgumentEffect>{__VA_ARGS__}.size(),                 \
    {{__VA_ARGS__}}}},
#define ROLE(Name, Signature, Role) REGION(Name, Signature, Role, None)
#define FN(Name, Signature) ROLE(Name, Signature, None)
#define MATH(Suffix, Signature)                                                \
  FN(__f##Suffix, Signature)                                                   \
  FN(__r##Suffix, Signature) FN(__p##Suffix, Signature)
#include "Target/RuntimeFunctions.def"
#undef MATH
#undef FN
#undef ROLE
#undef EFFECTS
#undef REGION
};

} // namespace table

using table::RuntimeTable;

constexpr size_t RuntimeBucketCount = 8192;
static_assert(std::size(RuntimeTable) < RuntimeBucketCount / 2);

constexpr size_t hashRuntimeName(std::string_view Name) {
  uint32_t Hash = 0;
  for (const char Character : Name)
    Hash = Hash * 33 + static_cast<unsigned char>(Character);
  return Hash % RuntimeBucketCount;
}

/// An open-addressing table of 1-based indices into RuntimeTable. It is built
/// at compile time: hashing the names at startup would take over 200,000
/// instructions, and a lookup takes about 200.
constexpr auto RuntimeBuckets = [] {
  std::array<uint16_t, RuntimeBucketCount> Buckets{};
  for (size_t Index = 0; Index < std::size(RuntimeTable); ++Index) {
    size_t Bucket = hashRuntimeName(RuntimeTable[Index].Name);
    while (Buckets[Bucket] != 0)
      Bucket = (Bucket + 1) % RuntimeBucketCount;
    Buckets[Bucket] = static_cast<uint16_t>(Index + 1);
  }
  return Buckets;
}();

const RuntimeFunction *findExactName(std::string_view Name) {
  for (size_t Bucket = hashRuntimeName(Name); RuntimeBuckets[Bucket] != 0;
       Bucket = (Bucket + 1) % RuntimeBucketCount)
    if (const RuntimeFunction &Entry = RuntimeTable[RuntimeBuckets[Bucket] - 1];
        Entry.Name == Name)
      return &Entry;
  return nullptr;
}

/// Returns \p Name without the suffix `_i8`.
std::string_view getStem(llvm::StringRef Name) {
  Name.consume_back("_i8");
  return Name;
}

} // namespace

FieldLayout getFieldLayout(DescriptorField Field, unsigned WordBytes) {
  // F90_Desc has eight integers, two pointers, and then the dimensions.
  const int64_t Word = WordBytes;
  switch (Field) {
  case DescriptorField::Tag:
    return {"tag", 0, Word};
  case DescriptorField::Rank:
    return {"rank", Word, Word};
  case DescriptorField::ElementLength:
    return {"element length", 3 * Word, Word};
  case DescriptorField::Type:
    return {"type pointer", 8 * Word + 8, 8};
  case DescriptorField::FirstLowerBound:
    return {"first lower bound", 8 * Word + 16, Word};
  default:
    return {"first extent", 9 * Word + 16, Word};
  }
}

DataType RuntimeFunction::decodeType(char Code) {
  switch (Code) {
  case 'i':
  case 'm':
    return {TypeClass::Integer, 4};
  case 'l':
  case 'n':
    return {TypeClass::Integer, 8};
  case 'c':
    return {TypeClass::Integer, 0};
  case 'p':
    return {TypeClass::Pointer, 8};
  case 'f':
    return {TypeClass::Real, 4};
  case 'd':
    return {TypeClass::Real, 8};
  case 'q':
    return {TypeClass::Real, 16};
  case 'F':
    return {TypeClass::Complex, 8};
  case 'D':
    return {TypeClass::Complex, 16};
  case '*':
    return {TypeClass::Unknown, 0};
  default:
    return {TypeClass::Void, 0};
  }
}

const RuntimeFunction *findRuntimeFunction(std::string_view Name) {
  // Most callees are rejected here, without hashing.
  if (Name.empty() || (Name[0] != '_' && Name[0] != 'f'))
    return nullptr;
  const RuntimeFunction *Function = findExactName(Name);
  return Function != nullptr ? Function : findExactName(getStem(Name));
}

const RuntimeFunction *findRuntimeCallee(const Node &Call) {
  if (!Call.is(Op::JSR, Op::QJSR))
    return nullptr;
  const RuntimeFunction *Function = findRuntimeFunction(getSymbolName(Call));
  // The program may have a procedure of that name, with another link name.
  if (Function != nullptr && Function->Library == RuntimeLibrary::Fortran &&
      Call.getSymbols().getCallee(Call.getOperand(1)).IsUserCode)
    return nullptr;
  return Function;
}

CalleeEffects findRuntimeEffects(std::string_view Name) {
  const RuntimeFunction *Function = findExactName(getStem(Name));
  if (Function == nullptr || Function->Effects.ArgumentCount == 0)
    return {};
  return {&Function->Effects, Function->Name == Name ? 4U : 8U};
}

CalleeEffects findRuntimeEffects(const Node &Call) {
  if (!Call.is(Op::JSR))
    return {};
  const CalleeEffects Result = findRuntimeEffects(getSymbolName(Call));
  if (Result.Effects == nullptr)
    return {};
  const Callee Interface = Call.getSymbols().getCallee(Call.getOperand(1));
  return Interface.IsUserCode && Interface.HasPrototype ? CalleeEffects{}
                                                        : Result;
}

const RuntimeFunction &getRegionEnd(OpenMpRegion Region) {
  return *llvm::find_if(RuntimeTable, [&](const RuntimeFunction &Entry) {
    return Entry.Role == RuntimeRole::EndRegion && Entry.Region == Region;
  });
}

} // namespace ili

// Reads the interfaces of the procedures that a routine calls.
#include <map>

#include "Flang/FlangNameTables.h"
#include "ll_ftn.h"
#include "ll_structure.h"
#include "llassem.h"
#include "llutil.h"

namespace ili {
namespace {

DataType convertLLVMType(const LL_Type *Type) {
  static constexpr std::array<std::pair<LL_BaseDataType, DataType>, 9> Types = {
      {{LL_PTR, {TypeClass::Pointer, 8}},
       {LL_VOID, {TypeClass::Void, 0}},
       {LL_I64, {TypeClass::Integer, 8}},
       {LL_I32, {TypeClass::Integer, 4}},
       {LL_I16, {TypeClass::Integer, 2}},
       {LL_I8, {TypeClass::Integer, 1}},
       {LL_DOUBLE, {TypeClass::Real, 8}},
       {LL_FLOAT, {TypeClass::Real, 4}},
       {LL_FP128, {TypeClass::Real, 16}}}};
  for (const auto &[Kind, Decoded] : Types)
    if (Type != nullptr && Type->data_type == Kind)
      return Decoded;
  return {};
}

/// Fills \p Interface, and returns the prototype or null.
[[gnu::noinline]] const LL_ABI_Info *readCallee(int32_t Symbol,
                                                Callee &Interface) {
  if (!isProcedure(Symbol))
    return nullptr;
  Interface.IsInternal = CONTAINEDG(Symbol);
  Interface.HasHiddenResult = CSTRUCTRETG(Symbol);
  Interface.IsUserCode = !CCSYMG(Symbol);
  Interface.HasInterface =
      !CCSYMG(Symbol) &&
      (CONTAINEDG(Symbol) || INMODULEG(Symbol) || PARAMCTG(Symbol));

  const DTYPE ResultType = get_return_type(static_cast<SPTR>(Symbol));
  Interface.Result = ResultType == DT_NONE ? DataType{TypeClass::Void, 0}
                                           : decodeType(ResultType);

  const LL_ABI_Info *Prototype = ll_proto_get_abi(
      CCSYMG(Symbol) ? SYMNAME(Symbol)
                     : get_llvm_name(static_cast<SPTR>(Symbol)));
  if (Prototype == nullptr || Prototype->missing_prototype ||
      Prototype->is_varargs || Prototype->nargs > UINT16_MAX)
    return nullptr;
  Interface.HasPrototype = true;
  Interface.Result = convertLLVMType(Prototype->arg[0].type);
  Interface.ParameterCount = static_cast<uint16_t>(Prototype->nargs);
  return Prototype;
}

/// Keyed by link name.
std::map<std::string, std::vector<ParameterKind>, std::less<>> ParameterKinds;

} // namespace

const FlangSymbols::CachedCallee &
FlangSymbols::findCallee(int32_t Symbol) const {
  return Callees.get(Symbol, [&] {
    CachedCallee Entry{};
    Entry.Prototype = readCallee(Symbol, Entry.Interface);
    if (Entry.Interface.IsUserCode) {
      const auto It = ParameterKinds.find(str(getLinkName(Symbol)));
      Entry.Kinds = It != ParameterKinds.end() ? &It->second : nullptr;
    }
    return Entry;
  });
}

Callee FlangSymbols::getCallee(int32_t Symbol) const {
  return findCallee(Symbol).Interface;
}

void FlangSymbols::recordParameterKinds() {
  FlangSymbols Names;
  forEachEntry([&](int32_t Entry) {
    const char *Name = get_llvm_name(static_cast<SPTR>(Entry));
    const LL_ABI_Info *Prototype = ll_proto_get_abi(Name);
    std::vector<ParameterKind> &Kinds = ParameterKinds[Name] = {};
    for (unsigned Index = 1; Prototype != nullptr && Index <= Prototype->nargs;
         ++Index)
      Kinds.push_back(classifyParameter(Names, Prototype->arg[Index].sptr));
  });
}

ParameterKind FlangSymbols::getParameterKind(int32_t Procedure,
                                             uint32_t Index) const {
  const std::vector<ParameterKind> *Kinds = findCallee(Procedure).Kinds;
  return Kinds != nullptr && Index < Kinds->size() ? (*Kinds)[Index]
                                                   : ParameterKind::Unknown;
}

DataType FlangSymbols::getParameterType(int32_t Symbol, uint32_t Index) const {
  const CachedCallee &Entry = findCallee(Symbol);
  return Index < Entry.Interface.ParameterCount
             ? convertLLVMType(Entry.Prototype->arg[Index + 1].type)
             : DataType{};
}

} // namespace ili

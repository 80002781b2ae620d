// Reads the storage and the attributes of variables.
#include "Flang/FlangNameTables.h"
#include "ll_structure.h"
#include "llassem.h"
#include "llutil.h"
#include "outliner.h"

namespace ili {

/// flang2 created the symbols from this index up.
static uint32_t IlmSymbolCount = 0;

/// RoutineScope::UsedAttributes for the program unit. Computed on first use.
static std::optional<uint32_t> UsedAttributes;

void FlangSymbols::recordIlmSymbols() {
  IlmSymbolCount = stb.stg_avail;
  UsedAttributes.reset();
}

void FlangSymbols::clearCaches() {
  Callees.clear();
  Variables.clear();
  Attributes.clear();
  Parameters.clear();
  Owners.clear();
}

void FlangSymbols::getEntries(std::vector<int32_t> &Entries) const {
  forEachEntry([&](int32_t Entry) { Entries.push_back(Entry); });
}

/// Returns the dummy argument whose address \p Dummy holds, or 0.
static int32_t getPointee(int32_t Dummy) {
  return isVariable(Dummy) && REDUCG(Dummy) && isSymbol(MIDNUMG(Dummy))
             ? MIDNUMG(Dummy)
             : 0;
}

/// The bridge takes the function's parameters from the prototypes of its
/// entries, which it first rebuilds with the current lengths and static link.
void FlangSymbols::collectParameters() const {
  const auto Add = [&](int32_t Symbol, int32_t Number) {
    Parameters.emplace_back(Symbol, Number);
    if (isVariable(Symbol))
      Parameters.insert(Parameters.end(),
                        {{MIDNUMG(Symbol), Number}, {CLENG(Symbol), -Number}});
  };
  constexpr int32_t Hidden = INT32_MAX;
  Add(aux.curr_entry != nullptr ? aux.curr_entry->display : 0, Hidden);
  forEachEntry([&](int32_t Entry) {
    const LL_ABI_Info *Prototype =
        ll_proto_get_abi(get_llvm_name(static_cast<SPTR>(Entry)));
    if (Prototype == nullptr)
      return;
    if (LL_ABI_HAS_SRET(Prototype))
      Add(FVALG(Entry), Hidden - 1);
    // A symbol that flang2 created may be from an earlier symbol table.
    for (unsigned Index = 1; Index <= Prototype->nargs; ++Index)
      if (const uint32_t Symbol = Prototype->arg[Index].sptr;
          Symbol < IlmSymbolCount || OUTLINEDG(Entry))
        Add(Symbol, Index);
      else
        Parameters.emplace_back(Symbol, Hidden);
  });
  std::sort(Parameters.begin(), Parameters.end());
}

int32_t FlangSymbols::getArgumentNumber(int32_t Dummy) const {
  if (Parameters.empty())
    collectParameters();
  for (const int32_t Symbol : {getPointee(Dummy), Dummy}) {
    auto It = std::lower_bound(Parameters.begin(), Parameters.end(),
                               std::pair(Symbol, INT32_MIN));
    if (Symbol != 0 && It != Parameters.end() && It->first == Symbol)
      return It->second;
  }
  // A separate module procedure has two symbols for each declared dummy
  // argument, and the bridge matches them by name.
  const int32_t Declared = getPointee(Dummy) != 0 ? getPointee(Dummy) : Dummy;
  for (const auto &[Other, Number] : Parameters)
    if (!CCSYMG(Declared) && isSymbol(Other) &&
        std::strcmp(SYMNAME(Other), SYMNAME(Declared)) == 0)
      return Number;
  return 0;
}

[[gnu::noinline]] Variable FlangSymbols::readVariable(int32_t Symbol) const {
  const bool IsVariable = isVariable(Symbol);
  if (!IsVariable && !isProcedure(Symbol))
    return {};
  Variable Result{};
  // flang1 creates the result variable, but the program defines its value.
  Result.IsCompilerGenerated =
      CCSYMG(Symbol) &&
      !(isSymbol(gbl.currsub) && FVALG(gbl.currsub) == Symbol);
  switch (SCG(Symbol)) {
  case SC_NONE:
    Result.Storage = StorageClass::None;
    break;
  case SC_BASED:
    Result.Storage = StorageClass::Based;
    break;
  case SC_DUMMY:
    Result.PointsTo = getPointee(Symbol);
    if (isOnDevice(Symbol) || isOnDevice(Result.PointsTo))
      return {};
    Result.Storage = getArgumentNumber(Symbol) != 0
                         ? StorageClass::Dummy
                         : StorageClass::ForeignDummy;
    break;
  case SC_LOCAL:
  case SC_PRIVATE:
    Result.Storage = !IsVariable                       ? StorageClass::None
                     : DINITG(Symbol) || SAVEG(Symbol) ? StorageClass::Static
                                                       : StorageClass::Local;
    break;
  default:
    Result.Storage = StorageClass::Static;
  }
  // The ACON of a dummy argument may denote its pointer or its data.
  if (IsVariable && (SCG(Symbol) != SC_DUMMY || Result.PointsTo != 0)) {
    Result.IsOverlaid = SOCPTRG(Symbol) != 0;
    Result.IsScalar = decodeType(DTYPEG(Symbol)).Bytes != 0;
    if (hasFixedShape(Symbol))
      Result.Bytes = Decoder.getTypeBytes(DTYPEG(Symbol));
  }
  return Result;
}

Variable FlangSymbols::getVariable(int32_t Symbol) const {
  return Variables.get(Symbol, [&] { return readVariable(Symbol); });
}

[[gnu::noinline]] VariableAttributes
FlangSymbols::readAttributes(int32_t Symbol) const {
  VariableAttributes Result{};
  const auto Set = [&](uint32_t Flag, bool IsSet) {
    Result.Flags |= IsSet ? Flag : 0;
  };
  if (isVariable(Symbol)) {
    Result = FlangNameTables::getCompanions(Symbol);
    if (SCG(Symbol) == SC_CMBLK || SCG(Symbol) == SC_PRIVATE || SOCPTRG(Symbol))
      Result.Offset = ADDRESSG(Symbol);
    Set(Attribute::Volatile, VOLG(Symbol));
    Set(Attribute::Pointer, POINTERG(Symbol) && !ALLOCATTRG(Symbol));
    Set(Attribute::Allocatable, ALLOCATTRG(Symbol));
#ifdef TARGETG
    Set(Attribute::Target, TARGETG(Symbol));
#endif
    Set(Attribute::Value, PASSBYVALG(Symbol));
    Set(Attribute::IntentIn, INTENTING(Symbol));
    Set(Attribute::Polymorphic, CLASSG(Symbol) && !REDUCG(Symbol));
    Set(Attribute::Array, STYPEG(Symbol) == ST_ARRAY);
    Set(Attribute::AssumedShape,
        STYPEG(Symbol) == ST_ARRAY && ASSUMSHPG(Symbol));
    Set(Attribute::DerivedType,
        getTypeKind(STYPEG(Symbol) == ST_ARRAY
                        ? FlangNameTables::getTypeField(DTYPEG(Symbol), 1)
                        : DTYPEG(Symbol)) == TY_STRUCT);
    Set(Attribute::Initialized, DINITG(Symbol));
    Set(Attribute::Descriptor, DESCARRAYG(Symbol) && !REDUCG(Symbol));
    Set(Attribute::HostAssociated, UPLEVELG(Symbol) && gbl.internal > 1);
    Set(Attribute::Captured, INTERNREFG(Symbol));
    Set(Attribute::Private, SCG(Symbol) == SC_PRIVATE);
    Set(Attribute::TaskPrivate, TASKG(Symbol));
    Set(Attribute::Shared, PARREFG(Symbol));
    Set(Attribute::ThreadPrivate, THREADG(Symbol));
    forEachEntry(
        [&](int32_t Entry) { Set(Attribute::Result, FVALG(Entry) == Symbol); });
    if (const auto *Entry = aux.curr_entry) {
      Set(Attribute::StaticLink, gbl.internal && Symbol == Entry->display);
      Set(Attribute::SharedBlock, gbl.outlined && Symbol == Entry->uplevel);
    }
  } else if (!isProcedure(Symbol)) {
    return {};
  }
  Set(Attribute::Procedure, isProcedure(Symbol));
  Set(Attribute::Optional, OPTARGG(Symbol));
  if (OPTARGG(Symbol) && SCG(Symbol) == SC_DUMMY)
    Result.ArgumentNumber = std::max(getArgumentNumber(Symbol), 0);
  Set(Attribute::FromIlm, static_cast<uint32_t>(Symbol) < IlmSymbolCount);
  return Result;
}

VariableAttributes FlangSymbols::getAttributes(int32_t Symbol) const {
  return Attributes.get(Symbol, [&] { return readAttributes(Symbol); });
}

Text FlangSymbols::getLinkName(int32_t Procedure) const {
  return isProcedure(Procedure) && SCG(Procedure) != SC_DUMMY
             ? toText(get_llvm_name(static_cast<SPTR>(Procedure)))
             : Text{};
}

RoutineScope FlangSymbols::getRoutineScope() const {
  if (!UsedAttributes) {
    uint32_t Flags = 0;
    for (int32_t Symbol = stb.firstusym, End = stb.stg_avail; Symbol < End;
         ++Symbol)
      if (VOLG(Symbol) || OPTARGG(Symbol) || THREADG(Symbol) ||
          SCG(Symbol) == SC_PRIVATE)
        Flags |= getAttributes(Symbol).Flags;
    UsedAttributes = Flags;
  }
  const bool IsTask = isSymbol(gbl.currsub) &&
                      (TASKFNG(gbl.currsub) || ISTASKDUPG(gbl.currsub));
  const bool IsOutlined = gbl.outlined || IsTask;
  return {(gbl.internal == 1 && !IsOutlined) || ll_has_more_outlined(),
          gbl.rutype == RU_PROG && !IsOutlined,
          IsOutlined,
          IsTask,
          getSymbolText(gbl.internal > 1 ? gbl.outersub : 0),
          *UsedAttributes};
}

int32_t FlangSymbols::getOwner(int32_t Symbol) const {
  if (Owners.empty())
    Owners = Decoder.findOwners(stb.firstusym, stb.stg_avail);
  return uint32_t(Symbol) < Owners.size() ? Owners[Symbol] : 0;
}

std::string FlangSymbols::getSymbolSignature(int32_t Symbol) const {
  if (!isSymbol(Symbol) || STYPEG(Symbol) == ST_LABEL)
    return "";
  std::string Result = getTypeSignature(DTYPEG(Symbol));
  const auto Add = [&](const char *Key, int64_t Value) {
    Result += Value != 0 ? Key + std::to_string(Value) : "";
  };
  if (isConstant(Symbol)) {
    const ConstantBits Bits = getConstantBits(Symbol);
    std::string_view Bytes(reinterpret_cast<const char *>(Bits.Words),
                           sizeof Bits.Words);
    if (getTypeKind(DTYPEG(Symbol)) == TY_CHAR)
      Bytes = std::string_view(stb.n_base + CONVAL1G(Symbol),
                               Decoder.getTypeBytes(DTYPEG(Symbol)));
    return Result + " " + getStableHash(Bytes);
  }
  // The other parameter lists, for FORMAT and NAMELIST, come from the ILM.
  if (STYPEG(Symbol) == ST_PLIST && uint32_t(Symbol) >= IlmSymbolCount)
    forEachCase(Symbol, [&](const SWEL &Case) {
      Result += " " + std::to_string(Case.val);
    });
  if (isProcedure(Symbol) && SCG(Symbol) == SC_EXTERN)
    Result += " link " + std::string(str(getLinkName(Symbol)));
  if (!isVariable(Symbol))
    return Result;
  if (SCG(Symbol) == SC_CMBLK)
    Result += " in " + std::string(str(getSymbolText(MIDNUMG(Symbol))));
  Add(" offset ", getAttributes(Symbol).Offset);
  Add(" argument ", SCG(Symbol) == SC_DUMMY ? getArgumentNumber(Symbol) : 0);
  Add(" volatile ", VOLG(Symbol));
  Add(" threadprivate ", THREADG(Symbol));
  Add(" align ",
      PDALNG(Symbol) != 0 ? 1 << PDALNG(Symbol) : 16 * QALNG(Symbol));
#ifdef PALIGNG
  Add(" directive-align ", PALIGNG(Symbol));
#endif
  return Result;
}

} // namespace ili

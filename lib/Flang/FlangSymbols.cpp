// Reads names, constants and declarations.
#include "Flang/FlangNameTables.h"

namespace ili {

static Text makeText(const char *String) {
  return String != nullptr ? toText(String) : Text{};
}

/// For other types, getprint() reports an error or returns stale characters.
static bool isPrintableConstant(int32_t Symbol) {
  static constexpr std::array Classes = {TY_WORD,  TY_DWORD,  TY_INT,  TY_INT8,
                                         TY_LOG,   TY_LOG8,   TY_REAL, TY_DBLE,
                                         TY_CMPLX, TY_DCMPLX, TY_CHAR};
  return std::count(Classes.begin(), Classes.end(),
                    getTypeKind(DTYPEG(Symbol)));
}

static Text readSymbolText(int32_t Symbol) {
  if (!isSymbol(Symbol))
    return {};
  if (STYPEG(Symbol) != ST_CONST)
    return makeText(SYMNAME(Symbol));
  return makeText(isPrintableConstant(Symbol) ? getprint(Symbol) : "\"?\"");
}

std::string FlangNameTables::getSymbolName(int32_t Symbol) {
  return std::string(str(readSymbolText(Symbol)));
}

Text FlangSymbols::getSymbolText(int32_t Symbol) const {
  return readSymbolText(Symbol);
}

Text FlangSymbols::getAddressText(int32_t Symbol) const {
  return toText(TextBuffer = formatAddress(*this, getAddressConstant(Symbol)));
}

Text FlangSymbols::getNameText(int32_t Name) const {
  return toText(TextBuffer = Decoder.format(Name));
}

Text FlangSymbols::getVariableText(int32_t Name) const {
  const NameStep Step = FlangNameTables::getNameStep(Name);
  return Step.Kind == NameStep::Variable ? getSymbolText(Step.Symbol) : Text{};
}

DataType FlangSymbols::getNameType(int32_t Name) const {
  if (const NameStep Step = FlangNameTables::getNameStep(Name);
      Step.Kind == NameStep::Variable) {
    const uint32_t Symbol = Step.Symbol;
    return hasRecord(Symbol) && !isOnDevice(Symbol) ? decodeType(DTYPEG(Symbol))
                                                    : DataType{};
  }
  return Decoder.getType(Name);
}

MemoryLocation FlangSymbols::getMemoryLocation(int32_t Name) const {
  return Decoder.getLocation(Name);
}

NamePath FlangSymbols::getNamePath(int32_t Name) const {
  return Decoder.getPath(Name);
}

std::string FlangSymbols::getTypeSignature(int32_t Type) const {
  return Type > 0 ? Decoder.formatType(Type) : "";
}

AddressConstant FlangSymbols::getAddressConstant(int32_t Symbol) const {
  if (!isConstant(Symbol))
    return {};
  if (getTypeKind(DTYPEG(Symbol)) != TY_PTR)
    return {AddressConstant::Absolute, 0,
            Decoder.getInteger(Symbol).value_or(0)};
  const int32_t Base = CONVAL1G(Symbol);
  return {Base == 0          ? AddressConstant::Absolute
          : isConstant(Base) ? AddressConstant::Literal
                             : AddressConstant::Symbol,
          Base, ACONOFFG(Symbol)};
}

ConstantBits FlangSymbols::getConstantBits(int32_t Symbol) const {
  return Decoder.getConstantBits(Symbol);
}

Text FlangSymbols::getFilePath(int32_t File) const {
  return File > 0 && File < fihb.stg_avail ? makeText(FIH_FULLNAME(File))
                                           : Text{};
}

Declaration FlangSymbols::getDeclaration(int32_t Symbol) const {
  const uint32_t Index = Symbol;
  if (!isSymbol(Symbol))
    return {};
  switch (STYPEG(Index)) {
  case ST_CONST: {
    const bool HasInvalidBase =
        !hasRecord(CONVAL1G(Index)) && getTypeKind(DTYPEG(Index)) == TY_PTR;
    return {HasInvalidBase ? SymbolKind::Other : SymbolKind::Constant,
            decodeType(DTYPEG(Index))};
  }
  case ST_LABEL:
    return {SymbolKind::Label, {}};
  case ST_ENTRY:
  case ST_PROC:
    return {SymbolKind::Procedure, {}};
  case ST_PLIST:
    return {SymbolKind::JumpTable, {}};
  default:
    return {isVariable(Symbol) ? SymbolKind::Variable : SymbolKind::Other, {}};
  }
}

void FlangSymbols::getCaseLabels(int32_t Table,
                                 std::vector<int32_t> &Labels) const {
  if (!isSymbol(Table) || STYPEG(Table) != ST_PLIST || switch_base == nullptr)
    return;
  Labels.push_back(DEFLABG(Table));
  forEachCase(Table, [&](const SWEL &Case) { Labels.push_back(Case.clabel); });
}

} // namespace ili

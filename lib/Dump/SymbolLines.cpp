// Writes and parses the lines of a snapshot that describe symbols and nmes.
#include "Dump/Keywords.h"
#include "Dump/SnapshotLines.h"
#include "IR/NameDecoder.h"
#include "Support/StringUtils.h"
#include "ili/Analysis/ControlFlow.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ili {
namespace {

// Each table is indexed by its enumeration, or by the bit of an Attribute.
constexpr std::array<std::string_view, 7> StorageKeywords = {
    "unknown", "none", "local", "dummy", "foreign-dummy", "static", "based"};
constexpr std::array<std::string_view, 7> SymbolKindKeywords = {
    "unknown", "label", "constant", "variable", "procedure", "table", "other"};
constexpr std::array<std::string_view, 24> AttributeKeywords = {
    "volatile",      "optional",      "pointer",     "allocatable",
    "target",        "value",         "intent-in",   "polymorphic",
    "array",         "result",        "descriptor",  "ilm",
    "host",          "captured",      "private",     "task-private",
    "shared",        "threadprivate", "static-link", "shared-block",
    "assumed-shape", "procedure",     "initialized", "derived-type"};
constexpr std::array<std::string_view, 4> ParameterKindKeywords = {
    "unknown", "data", "pointer", "array-descriptor"};

/// The results of getAttributes() and getOwner() for a symbol.
struct AttributeRecord {
  VariableAttributes &Attributes;
  int32_t &Owner;
};

// Each visitFields() lists the optional fields of a line, for both
// formatFields() and parseFields().

template <class Visitor> void visitFields(Variable &Value, Visitor &Visit) {
  Visit("made", Value.IsCompilerGenerated);
  Visit("overlaid", Value.IsOverlaid);
  Visit("scalar", Value.IsScalar);
  Visit("bytes", Value.Bytes);
  Visit("points-to", Value.PointsTo);
}

template <class Visitor>
void visitFields(MemoryLocation &Value, Visitor &Visit) {
  Visit("in", Value.BaseSymbol);
  Visit("at", Value.Offset, Value.HasOffset);
  Visit("bytes", Value.Bytes);
}

template <class Visitor> void visitFields(RoutineScope &Value, Visitor &Visit) {
  Visit("has-nested", Value.HasNested);
  Visit("main", Value.IsMainProgram);
  Visit("outlined", Value.IsOutlined);
  Visit("task", Value.IsTask);
  Visit("inside", Value.HostName);
}

template <class Visitor> void visitFields(CaptureSlot &Value, Visitor &Visit) {
  Visit("bytes", Value.Bytes);
  Visit("address", Value.IsAddress);
  Visit("of", Value.Variable);
  Visit("loads", Value.LoadCount);
}

template <class Visitor> void visitFields(NamePath &Value, Visitor &Visit) {
  Visit("root", Value.Root);
  Visit("descriptor", Value.HasDescriptor);
}

template <class Visitor>
void visitFields(AttributeRecord &Value, Visitor &Visit) {
  for (size_t Bit = 0; Bit < AttributeKeywords.size(); ++Bit) {
    bool IsSet = Value.Attributes.hasAny(1U << Bit);
    Visit(AttributeKeywords[Bit], IsSet);
    Value.Attributes.Flags |= IsSet ? 1U << Bit : 0;
  }
  Visit("descriptor-in", Value.Attributes.Descriptor);
  Visit("address-in", Value.Attributes.Pointer);
  Visit("length-in", Value.Attributes.Length);
  Visit("owner", Value.Owner);
  Visit("offset", Value.Attributes.Offset);
  Visit("argument", Value.Attributes.ArgumentNumber);
}

/// The parameters follow these fields.
template <class Visitor>
void visitFields(SymbolStore::StoredCallee &Value, Visitor &Visit) {
  Visit("internal", Value.IsInternal);
  Visit("interface", Value.HasInterface);
  Visit("user", Value.IsUserCode);
  Visit("hidden-result", Value.HasHiddenResult);
  Visit("returns", Value.Result);
}

/// Returns, for example, `real8` or `aggregate`.
std::string formatDataType(DataType Type) {
  return std::string(getKeyword(Type.Class)) +
         (Type.Bytes != 0 ? std::to_string(Type.Bytes) : "");
}

/// Writes the fields that do not have their default value.
struct FieldWriter {
  void operator()(std::string_view Key, bool IsSet) {
    if (IsSet)
      Fields.append(" ").append(Key);
  }
  void operator()(std::string_view Key, Text Name) {
    if (Name.Size != 0)
      Fields.append(" ").append(Key).append(" ").append(str(Name));
  }
  void operator()(std::string_view Key, const std::string &Name) {
    (*this)(Key, toText(Name));
  }
  void operator()(std::string_view Key, DataType Type) {
    if (Type.Class != TypeClass::Unknown)
      Fields.append(" ").append(Key) += " " + formatDataType(Type);
  }
  void operator()(std::string_view Key, int64_t Value, bool IsPresent) {
    if (IsPresent)
      Fields.append(" ").append(Key) += " " + std::to_string(Value);
  }
  template <class Integer>
  void operator()(std::string_view Key, Integer Value) {
    (*this)(Key, Value, Value != 0);
  }

  std::string Fields;
};

template <class Record> std::string formatFields(Record Value) {
  FieldWriter Writer;
  visitFields(Value, Writer);
  return Writer.Fields;
}

// Each takeValue() parses one value from the start of Line.

template <class Integer> bool takeValue(llvm::StringRef &Line, Integer &Value) {
  return takeInteger(Line, Value);
}
bool takeValue(llvm::StringRef &Line, int64_t &Value, bool &IsPresent) {
  return IsPresent = takeInteger(Line, Value);
}
bool takeValue(llvm::StringRef &, bool &IsSet) { return IsSet = true; }
bool takeValue(llvm::StringRef &Line, Text &Name) {
  return (Name = toText(takeWord(Line))).Size != 0;
}
bool takeValue(llvm::StringRef &Line, std::string &Name) {
  return !(Name = takeWord(Line)).empty();
}
bool takeValue(llvm::StringRef &Line, ParameterKind &Kind) {
  return findWord(ParameterKindKeywords, takeWord(Line), Kind);
}
bool takeValue(llvm::StringRef &Line, DataType &Type) {
  llvm::StringRef Word = takeWord(Line);
  const llvm::StringRef Class = Word.take_until(llvm::isDigit);
  Word = Word.drop_front(Class.size());
  Type.Bytes = 0;
  return findWord(TypeClassKeywords, Class, Type.Class) &&
         (Word.empty() || takeInteger(Word, Type.Bytes));
}

/// Appends all values of \p Line to \p List.
template <class T, class Container>
bool parseList(llvm::StringRef Line, Container &List) {
  for (T Value{}; !Line.empty(); List.insert(List.end(), Value))
    if (!takeValue(Line, Value))
      return false;
  return true;
}

template <class Record> bool parseFields(llvm::StringRef Line, Record &&Value) {
  for (std::string_view Word; !(Word = takeWord(Line)).empty();) {
    bool IsValid = false;
    const auto ParseField = [&](std::string_view Key, auto &...Members) {
      if (Key == Word)
        IsValid = takeValue(Line, Members...);
    };
    visitFields(Value, ParseField);
    if (!IsValid)
      return false;
  }
  return true;
}

template <class Range> std::string formatIds(const Range &Ids) {
  std::string List;
  for (const auto Id : Ids)
    List += " " + std::to_string(Id);
  return List;
}

class SymbolLineWriter {
public:
  SymbolLineWriter(LineBuffer &Lines, const View &IR)
      : Lines(Lines), IR(IR), Names(*IR.Names) {
    for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id)
      collectOperands(Node(IR, Id));
    Names.getEntries(Entries);
    UsedSymbols.insert(Entries.begin(), Entries.end());
  }

  void writeDeclarations();
  void writeAttributes();
  void writeSignatures();
  void writeStorage();
  void writeSummaries();
  void writeEmittedNodes();

private:
  void collectOperands(const Node &);
  void writeCallee(int32_t Symbol);

  LineBuffer &Lines;
  const View &IR;
  const Symbols &Names;
  std::vector<int32_t> Entries;
  std::set<int32_t> UsedSymbols;
  std::set<int32_t> UsedNames;
  std::set<int32_t> UsedTypes;
  std::set<int32_t> Callees;
  std::set<int32_t> JumpTables;
  std::set<int32_t> Addresses;
  std::set<int32_t> Variables;
};

void SymbolLineWriter::collectOperands(const Node &N) {
  for (const unsigned Operand : OperandRange(N.getInfo().SymbolMask))
    UsedSymbols.insert(N.getOperand(Operand));
  for (const unsigned Operand : OperandRange(N.getInfo().NameMask))
    UsedNames.insert(N.getOperand(Operand));
  if (N.is(Op::ACON)) {
    Addresses.insert(N.getOperand(1));
    Variables.insert(Names.getAddressConstant(N.getOperand(1)).Base);
  } else if (N.is(Op::JSR, Op::QJSR)) {
    Callees.insert(N.getOperand(1));
    Variables.insert(N.getOperand(1));
  } else if (N.is(Op::JSRA) && N.getOperand(4) > 0) {
    Callees.insert(N.getOperand(4));
    UsedSymbols.insert(N.getOperand(4));
  } else if (isSwitch(N)) {
    JumpTables.insert(N.getOperand(3));
  } else if (N.is(Op::GARG, Op::GARGRET, Op::ARGAR)) {
    UsedTypes.insert(N.getOperand(3));
  } else if (N.is(Op::GSMOVE)) {
    UsedTypes.insert(N.getOperand(5));
  }
}

void SymbolLineWriter::writeCallee(int32_t Symbol) {
  const Callee Interface = Names.getCallee(Symbol);
  std::string Fields = formatFields(SymbolStore::StoredCallee{
      Interface.IsInternal, Interface.HasHiddenResult, Interface.IsUserCode,
      Interface.Result, std::nullopt, Interface.HasInterface});
  if (Interface.HasPrototype)
    Fields.append(" ").append(keyword::Prototype);
  for (uint32_t Index = 0; Index < Interface.ParameterCount; ++Index)
    Fields += " " + formatDataType(Names.getParameterType(Symbol, Index));
  if (!Fields.empty())
    Lines.addLine(keyword::Callee, " ", Symbol, Fields);
}

void SymbolLineWriter::writeDeclarations() {
  Lines.addLine(keyword::Limits, " ", IR.SymbolCount, " ", IR.NameCount, " ",
                IR.TypeCount);
  for (const int32_t Table : JumpTables) {
    std::vector<int32_t> Labels;
    Names.getCaseLabels(Table, Labels);
    UsedSymbols.insert(Labels.begin(), Labels.end());
    Lines.addLine(keyword::Table, " ", Table, formatIds(Labels));
  }
  for (const int32_t Symbol : UsedSymbols)
    if (const auto [Kind, Type] = Names.getDeclaration(Symbol);
        Kind != SymbolKind::Unknown)
      Lines.addLine(
          keyword::Symbol, " ", Symbol, " ",
          SymbolKindKeywords[static_cast<size_t>(Kind)],
          Type.Class != TypeClass::Unknown ? " " + formatDataType(Type) : "",
          " <", str(Names.getSymbolText(Symbol)), ">");
  for (const int32_t Name : UsedNames)
    if (const DataType Type = Names.getNameType(Name);
        Type.Class != TypeClass::Unknown)
      Lines.addLine(keyword::Name, " ", Name, " ", formatDataType(Type));
  for (const int32_t Symbol : Callees)
    writeCallee(Symbol);
}

/// Also adds to Variables each symbol that a written line references.
void SymbolLineWriter::writeAttributes() {
  Lines.addLine(keyword::Scope, formatFields(Names.getRoutineScope()));
  for (const int32_t Name : UsedNames) {
    const NamePath Path = Names.getNamePath(Name);
    Variables.insert(Path.Root);
    if (const std::string Fields = formatFields(Path); !Fields.empty())
      Lines.addLine(keyword::Path, " ", Name, Fields);
  }
  for (const int32_t Procedure : Callees) {
    std::string Kinds;
    bool IsKnown = false;
    for (uint32_t Index = 0; Index < Names.getCallee(Procedure).ParameterCount;
         ++Index) {
      const ParameterKind Kind = Names.getParameterKind(Procedure, Index);
      IsKnown |= Kind != ParameterKind::Unknown;
      Kinds.append(" ").append(
          ParameterKindKeywords[static_cast<size_t>(Kind)]);
    }
    if (IsKnown)
      Lines.addLine(keyword::Parameters, " ", Procedure, Kinds);
  }
  std::vector<int32_t> Worklist(Variables.begin(), Variables.end());
  while (!Worklist.empty()) {
    const int32_t Symbol = Worklist.back();
    Worklist.pop_back();
    const VariableAttributes Attributes = Names.getAttributes(Symbol);
    for (const int32_t Related :
         {Attributes.Descriptor, Attributes.Pointer, Attributes.Length,
          Names.getOwner(Symbol), Names.getVariable(Symbol).PointsTo})
      if (Variables.insert(Related).second)
        Worklist.push_back(Related);
  }
  for (const int32_t Symbol : Variables) {
    VariableAttributes Attributes = Names.getAttributes(Symbol);
    int32_t Owner = Names.getOwner(Symbol);
    const std::string Fields = formatFields(AttributeRecord{Attributes, Owner});
    const std::string_view Name = str(Names.getSymbolText(Symbol));
    if (!Fields.empty() || !Name.empty())
      Lines.addLine(keyword::Attributes, " ", Symbol, Fields, " <", Name, ">");
  }
}

void SymbolLineWriter::writeSignatures() {
  std::set<int32_t> Described = Variables;
  for (const int32_t Symbol : UsedSymbols) {
    const auto [Kind, Type] = Names.getDeclaration(Symbol);
    if (Kind != SymbolKind::Constant)
      Described.insert(Symbol);
    // The text of a real constant is rounded.
    else if (const ConstantBits Bits = Names.getConstantBits(Symbol);
             Bits.IsKnown && Type.Class != TypeClass::Integer)
      Lines.addLine(keyword::Bits, " ", Symbol,
                    formatIds(llvm::ArrayRef<uint64_t>(Bits.Words)
                                  .take_front((Type.Bytes + 7) / 8)));
  }
  for (const int32_t Symbol : Described)
    if (const std::string Line = Names.getSymbolSignature(Symbol);
        !Line.empty())
      Lines.addLine(keyword::Signature, " ", Symbol, " ", Line);
  for (const int32_t Type : UsedTypes)
    if (const std::string Line = Names.getTypeSignature(Type); !Line.empty())
      Lines.addLine(keyword::Type, " ", Type, " ", Line);
}

void SymbolLineWriter::writeStorage() {
  Lines.addLine(keyword::Entries, formatIds(Entries));
  for (const int32_t Symbol : Addresses)
    Lines.addLine(keyword::Address, " ", Symbol, " ",
                  Names.getAddressConstant(Symbol).Base);
  for (const int32_t Symbol : Variables)
    if (const Variable Value = Names.getVariable(Symbol);
        Value.Storage != StorageClass::Unknown)
      Lines.addLine(keyword::Variable, " ", Symbol, " ",
                    StorageKeywords[static_cast<size_t>(Value.Storage)],
                    formatFields(Value));
  for (const int32_t Name : UsedNames) {
    MemoryLocation Location = Names.getMemoryLocation(Name);
    if (!Location.HasOffset)
      Location.Bytes = 0;
    if (Location.BaseSymbol != 0 || Location.HasOffset)
      Lines.addLine(keyword::MemoryLocation, " ", Name, formatFields(Location));
  }
}

void SymbolLineWriter::writeSummaries() {
  const auto Write = [&](std::string_view Key, const CaptureTable *Table) {
    if (Table == nullptr)
      return;
    Lines.addLine(keyword::Captures, " ", Key, " from ", Table->Provider);
    for (const auto &[Offset, Slot] : Table->Slots)
      Lines.addLine(keyword::Captures, " ", Key, " at ", Offset,
                    formatFields(Slot));
  };
  if (IR.CrossRoutine == nullptr)
    return;
  for (const auto &[Index, Caller] : IR.CrossRoutine->OmittedArguments)
    Lines.addLine(keyword::Omitted, " ", Index, " ", Caller);
  for (const auto &[Key, Dummy] : IR.CrossRoutine->AccessedArguments)
    Lines.addLine(keyword::Accessed, " ", Key.first, " ", Key.second, " ",
                  Dummy);
  if ((IR.Facts & Fact::Summaries) == 0)
    return;
  Lines.addLine(keyword::Captures);
  Write(keyword::StaticLink, IR.CrossRoutine->StaticLink);
  Write(keyword::SharedBlock, IR.CrossRoutine->SharedBlock);
}

void SymbolLineWriter::writeEmittedNodes() {
  constexpr size_t IdsPerLine = 16;
  std::vector<NodeId> Emitted;
  for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id)
    if (Names.wasEmitted(Id))
      Emitted.push_back(Id);
  llvm::ArrayRef<NodeId> Remaining = Emitted;
  do {
    Lines.addLine(keyword::EmittedNodes,
                  formatIds(Remaining.take_front(IdsPerLine)));
    Remaining = Remaining.drop_front(std::min(Remaining.size(), IdsPerLine));
  } while (!Remaining.empty());
}

/// Removes an optional trailing `<TEXT>` from \p Line, and makes it the text of
/// \p Symbol.
bool takeSymbolText(llvm::StringRef &Line, int32_t Symbol, SymbolStore &Names) {
  Line = trim(Line);
  const size_t Start = Line.find('<');
  if (Start == llvm::StringRef::npos)
    return true;
  if (!Line.consume_back(">"))
    return false;
  Names.SymbolTexts.set(Symbol, Line.substr(Start + 1));
  Line = trim(Line.take_front(Start));
  return true;
}

bool parseCallee(llvm::StringRef Line, SymbolStore::StoredCallee &Result) {
  const size_t Start = std::string_view(Line).find(keyword::Prototype);
  return parseFields(Line.take_front(Start), Result) &&
         (Start == std::string_view::npos ||
          parseList<DataType>(Line.substr(Start + keyword::Prototype.size()),
                              Result.Parameters.emplace()));
}

bool parseCaptures(llvm::StringRef Line, SymbolStore &Names) {
  const std::string_view Key = takeWord(Line);
  if (Key != keyword::StaticLink && Key != keyword::SharedBlock)
    return Key.empty();
  const bool IsShared = Key == keyword::SharedBlock;
  CaptureTable *Table = &Names.CaptureTables[IsShared];
  (IsShared ? Names.CrossRoutine.SharedBlock : Names.CrossRoutine.StaticLink) =
      Table;
  const std::string_view Word = takeWord(Line);
  if (Word == "from") {
    Table->Provider = trim(Line);
    return true;
  }
  int64_t Offset = 0;
  return Word == "at" && takeInteger(Line, Offset) &&
         parseFields(Line, Table->Slots[Offset]);
}

bool parseBits(llvm::StringRef Line, ConstantBits &Result) {
  for (uint64_t &Word : Result.Words)
    if (!Line.empty() && !takeInteger(Line, Word))
      return false;
  Result.IsKnown = true;
  return Line.empty();
}

} // namespace

void writeSymbolLines(LineBuffer &Lines, const Routine &R) {
  SymbolLineWriter Writer(Lines, R.getView());
  if (R.hasFacts(Fact::Declarations))
    Writer.writeDeclarations();
  if (R.hasFacts(Fact::Attributes)) {
    Writer.writeAttributes();
    Writer.writeSignatures();
  }
  if (R.hasFacts(Fact::Storage))
    Writer.writeStorage();
  Writer.writeSummaries();
  if (R.hasFacts(Fact::EmittedNodes))
    Writer.writeEmittedNodes();
}

bool parseSymbolLine(std::string_view Key, llvm::StringRef Line, Store &IR) {
  SymbolStore &Names = IR.Names;
  uint32_t &Facts = IR.Header.Facts;
  if (Key == keyword::EmittedNodes) {
    Facts |= Fact::EmittedNodes;
    return parseList<int32_t>(Line, Names.EmittedNodes);
  }
  if (Key == keyword::Captures) {
    Facts |= Fact::Summaries;
    IR.Header.CrossRoutine = &Names.CrossRoutine;
    return parseCaptures(Line, Names);
  }
  if (Key == keyword::Omitted || Key == keyword::Accessed) {
    IR.Header.CrossRoutine = &Names.CrossRoutine;
    std::pair<int32_t, uint32_t> Parameter;
    if ((Key == keyword::Accessed && !takeInteger(Line, Parameter.first)) ||
        !takeInteger(Line, Parameter.second))
      return false;
    (Key == keyword::Omitted
         ? Names.CrossRoutine.OmittedArguments[Parameter.second]
         : Names.CrossRoutine.AccessedArguments[Parameter]) = trim(Line);
    return !Line.empty();
  }
  if (Key == keyword::Scope || Key == keyword::Attributes ||
      Key == keyword::Path)
    Facts |= Fact::Attributes;
  if (Key == keyword::Entries || Key == keyword::Address ||
      Key == keyword::Variable || Key == keyword::MemoryLocation)
    Facts |= Fact::Storage;
  if (Key == keyword::Entries)
    return parseList<int32_t>(Line, Names.Entries);
  if (Key == keyword::Scope)
    return parseFields(Line, Names.Scope);

  int32_t Id = 0;
  if (Key == keyword::Attributes && Line.empty())
    return true;
  if (!takeInteger(Line, Id))
    return false;
  if (Key == keyword::Symbol)
    return takeSymbolText(Line, Id, Names) &&
           findWord(SymbolKindKeywords, takeWord(Line),
                    Names.Declarations[Id].Kind) &&
           (Line.empty() || takeValue(Line, Names.Declarations[Id].Type)) &&
           Line.empty();
  if (Key == keyword::Name)
    return takeValue(Line, Names.NameTypes[Id]) && Line.empty();
  if (Key == keyword::Callee)
    return parseCallee(Line, Names.Callees[Id]);
  if (Key == keyword::Parameters)
    return parseList<ParameterKind>(Line, Names.ParameterKinds[Id]);
  if (Key == keyword::Table)
    return parseList<int32_t>(Line, Names.JumpTables[Id]);
  if (Key == keyword::Address)
    return takeInteger(Line, Names.AddressBases[Id]) && Line.empty();
  if (Key == keyword::Variable)
    return findWord(StorageKeywords, takeWord(Line),
                    Names.Variables[Id].Storage) &&
           parseFields(Line, Names.Variables[Id]);
  if (Key == keyword::MemoryLocation)
    return parseFields(Line, Names.MemoryLocations[Id]);
  if (Key == keyword::Bits)
    return parseBits(Line, Names.Constants[Id]);
  if (Key == keyword::Signature || Key == keyword::Type) {
    (Key == keyword::Type ? Names.TypeSignatures : Names.SymbolSignatures)
        .set(Id, trim(Line));
    return true;
  }
  if (Key == keyword::Path)
    return parseFields(Line, Names.NamePaths[Id]);
  if (Key != keyword::Attributes || !takeSymbolText(Line, Id, Names) ||
      !parseFields(Line,
                   AttributeRecord{Names.Attributes[Id], Names.Owners[Id]}))
    return false;
  Names.Scope.UsedAttributes |= Names.Attributes[Id].Flags;
  return true;
}

} // namespace ili

#include "Dump/NodeParser.h"

#include "Support/StringUtils.h"

namespace ili {
namespace {

constexpr unsigned FirstCondition = 32;
constexpr KindSet AlwaysOmittedKinds = makeMask(Kind::HP, Kind::X87, Kind::DD);

bool takeRegister(Cursor &Line, uint32_t &Value) {
  Line.skipBlanks();
  if (Line.take("xmm"))
    return Line.takeSigned(Value);
  while (Line.peek() >= 'a' && Line.peek() <= 'z')
    Line.advance(1);
  if (!Line.take('(') || !Line.takeSigned(Value))
    return false;
  if (Line.take(',')) {
    uint32_t Low = 0;
    if (!Line.takeNumber(Low))
      return false;
    Value = static_cast<uint32_t>(encodeRegisterPair(
        static_cast<int32_t>(Value), static_cast<int32_t>(Low)));
  }
  return Line.take(')');
}

} // namespace

NodeParser::NodeParser(SymbolStore &Names) : Names(Names) {
  Codes.reset(FirstCondition + LastRealCondition + 1, [](size_t Value) {
    const auto Code = static_cast<int32_t>(Value % FirstCondition);
    return Value < FirstCondition ? getSizeName(Code) : getConditionName(Code);
  });
}

inline bool NodeParser::parseSymbol(Cursor &Line, Op Opcode, uint32_t &Value) {
  if (!Line.takeNumber(Value) || !Line.take('~'))
    return false;
  const auto Symbol = static_cast<int32_t>(Value);
  if (!Line.take('<'))
    return Symbol <= 0;
  // flang2 prints uninitialized bytes as the value of a quad constant.
  if (LLVM_UNLIKELY(Opcode == Op::QCON || Opcode == Op::QCMPLXCON)) {
    Line.takeRestOfLine();
    return true;
  }
  std::string_view Contents;
  if (!Line.takeBracketed(Contents))
    return false;
  (Opcode == Op::ACON ? Names.AddressTexts : Names.SymbolTexts)
      .set(Symbol, Contents);
  return true;
}

inline bool NodeParser::parseScalar(Cursor &Line, const OpcodeInfo &Info,
                                    uint32_t &Value) const {
  Line.skipBlanks();
  if (Line.isAtDigit() || Line.peek() == '-')
    return Line.takeSigned(Value) && Line.peek() != '^';
  // Of the `{size origin}` of an atomic update, only the size is kept.
  const bool IsAtomicInfo = Line.take('{');
  std::string_view Word = Line.takeWord();
  if (IsAtomicInfo && Word.find('}') != std::string_view::npos) {
    Word.remove_suffix(1);
  } else if (IsAtomicInfo) {
    Line.skipToEither('}', '}');
    if (!Line.take('}'))
      return false;
  }
  const uint16_t Code = Codes.find(Word);
  const bool TakesCondition =
      Info.NodeRole == Role::Compare || Info.NodeRole == Role::Branch;
  if (Code != WordIndex::NotFound &&
      (Code > FirstCondition) == TakesCondition) {
    Value = Code % FirstCondition;
    return true;
  }
  // For an invalid condition, flang2 reads past its table and prints any text.
  Value = TakesCondition ? 0 : UndefinedSize;
  return Info.CodeOperand != 0 && !Word.empty() &&
         Word.substr(0, 4) != "F90-" &&
         (Code != WordIndex::NotFound || !Codes.hasPrefix(Word));
}

inline bool NodeParser::parse(Cursor &Line, const OpcodeInfo &Info,
                              NodeRecord &Record, KindSet OmittedKinds) {
  for (unsigned Slot = 0; Slot < Info.OperandCount; ++Slot) {
    const OperandType Type = Info.Declared.Operands[Slot];
    uint32_t Value = 0;
    std::string_view Contents;
    bool IsValid = true;
    if (Type.Class == OperandClass::Link) {
      if (LLVM_UNLIKELY((OmittedKinds & makeMask(Type.ValueKind)) != 0))
        Value = UnprintedLink;
      else
        IsValid = Line.takeNumber(Value) && Line.take('^');
    } else if (Type.Class == OperandClass::Symbol) {
      IsValid = parseSymbol(Line, Info.Opcode, Value);
    } else if (Type.Class == OperandClass::Name) {
      IsValid = Line.takeNumber(Value);
      // An out-of-range nme is printed without its tilde.
      Line.take('~');
      Line.skipBlanks();
      IsValid = IsValid && Line.take('<') && Line.takeBracketed(Contents);
      Names.NameTexts.set(static_cast<int32_t>(Value), Contents);
    } else if (Type.Class == OperandClass::Scalar) {
      IsValid = parseScalar(Line, Info, Value) ||
                (Info.IsLastOperandOptional && Line.takeEndOfLine());
    } else if (Type.ValueKind != Kind::HP || OmittedKinds == 0) {
      IsValid = takeRegister(Line, Value);
    }
    if (!IsValid)
      return false;
    Record.Operands[Slot] = static_cast<int32_t>(Value);
  }
  if (Line.takeEndOfLine())
    return true;
  uint32_t Alternate = 0;
  if (!Line.takeDigits(Alternate) || !Line.take("^-alt"))
    return false;
  Record.Operands[AltOperand - 1] = static_cast<int32_t>(Alternate);
  return Line.takeEndOfLine();
}

bool NodeParser::parseOperands(Cursor &Line, const OpcodeInfo &Info,
                               NodeRecord &Record, bool OmitsLinks) {
  return parse(Line, Info, Record, OmitsLinks ? AlwaysOmittedKinds : 0);
}

[[gnu::cold]] bool NodeParser::parseIrregularOperands(TextPosition &Input,
                                                      const OpcodeInfo &Info,
                                                      NodeRecord &Record,
                                                      bool OmitsLinks) {
  Cursor &Line = Input.Pos;
  // flang2 prints an error before each operand of the wrong kind, and continues
  // the node on the next line.
  std::string Joined;
  for (unsigned JoinCount = 0;; ++JoinCount) {
    const std::string_view Fragment = Line.takeRestOfLine();
    const size_t MessageStart =
        std::min(Fragment.find("F90-S-0000"), Fragment.find("F90-I-0000"));
    Joined += Fragment.substr(0, MessageStart);
    if (MessageStart == std::string_view::npos ||
        Line.getPointer() + 1 >= Input.End || JoinCount == 4 * AltOperand)
      break;
    Line.advance(1);
    ++Input.LineNumber;
  }
  const std::string_view Padded =
      Names.saveString(Joined + std::string(Cursor::Padding, '\n'));
  // Whether 128-bit links are printed depends on how flang2 was built.
  for (const KindSet OmittedKinds :
       {AlwaysOmittedKinds, AlwaysOmittedKinds | makeMask(Kind::F128)}) {
    Cursor Retry(Padded.data());
    if (parse(Retry, Info, Record, OmitsLinks ? OmittedKinds : 0))
      return true;
  }

  // The address of a quad literal has uninitialized bytes as its base. They may
  // include quotes, a `>` or a newline, but the text ends in `,offset>`.
  Cursor Address(Padded.data());
  uint32_t Symbol = 0;
  if (Info.Opcode != Op::ACON || !Address.takeNumber(Symbol) ||
      !Address.take("~<"))
    return false;
  const auto EndsAddress = [](std::string_view Rest) {
    Rest = trim(Rest);
    const size_t Comma = Rest.rfind(',');
    return Comma != std::string_view::npos && Rest.back() == '>' &&
           parseNumber<int64_t>(
               Rest.substr(Comma + 1, Rest.size() - Comma - 2));
  };
  if (!EndsAddress(Joined)) {
    Cursor NextLine(Line.getPointer() + 1);
    const std::string_view Continuation = NextLine.takeRestOfLine();
    if (Continuation.find("~<") != std::string_view::npos ||
        !EndsAddress(Continuation))
      return false;
    Line = NextLine;
    ++Input.LineNumber;
  }
  Record.Operands[0] = static_cast<int32_t>(Symbol);
  Names.AddressTexts.set(Record.Operands[0], "\"?\",0");
  return true;
}

} // namespace ili

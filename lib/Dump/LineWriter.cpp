// Single nodes, statements and blocks, spelled as in flang2's dump.
#include "Dump/Markers.h"
#include "ili/Dump/Writer.h"

namespace ili {
namespace {

std::string padLeft(std::string Field, size_t Width) {
  return Field.insert(0, Width - std::min(Width, Field.size()), ' ');
}

void padTo(std::string &Line, size_t Width) {
  Line.resize(std::max(Width, Line.size()), ' ');
}

/// Returns whether Cursor::takeBracketed() would read `<Contents>` back intact.
bool isParsableInBrackets(std::string_view Contents) {
  bool IsInString = false;
  for (size_t Index = 0; Index < Contents.size(); ++Index) {
    const char C = Contents[Index];
    if (C == '\n' ||
        (C == '>' && !IsInString && (Index == 0 || Contents[Index - 1] != '-')))
      return false;
    if (C == '"')
      IsInString = !IsInString;
    else if (C == '\\' && IsInString && Contents.substr(Index + 1, 1) != "\n")
      ++Index;
  }
  return !IsInString && !endsWith(Contents, "-");
}

std::string formatBracketed(Text Contents, size_t MaxLength) {
  const std::string_view Visible = str(Contents).substr(0, MaxLength);
  if (Visible.size() < Contents.Size)
    return "<" + std::string(Visible) + "...>";
  return isParsableInBrackets(Visible) ? "<" + std::string(Visible) + ">"
                                       : "<?>";
}

std::string formatScalar(Node N, unsigned Operand) {
  const int32_t Value = N.getOperand(Operand);
  std::string_view Word;
  if (Operand != N.getInfo().CodeOperand)
    Word = {};
  else if (N.getInfo().AddressOperand == 0)
    Word = getConditionName(Value);
  else if (N.is(Op::LD, Op::ST, Op::LDKR, Op::STKR))
    Word = getSizeName(Value);
  return Word.empty() ? std::to_string(Value) : std::string(Word);
}

std::string formatRegister(OperandType Type, int32_t Value) {
  const std::string Name(getSpelling(Type));
  if (Type.ValueKind == Kind::V128)
    return Name + std::to_string(Value);
  if (Type.ValueKind == Kind::KR && Value > 0xFF && Value <= 0xFFFF)
    return "kr(" + std::to_string(Value & 0xFF) + "," +
           std::to_string(Value >> 8) + ")";
  // The reader accepts only letters before the parenthesis.
  return (Type.ValueKind < Kind::V128 ? Name : "reg") + "(" +
         padLeft(std::to_string(Value), 2) + ")";
}

/// Returns an empty string for an operand that the stock dump omits.
std::string formatOperand(Node N, unsigned Operand, size_t MaxLength) {
  const OperandType Type = N.getInfo().getOperand(Operand);
  const int32_t Value = N.getOperand(Operand);
  const std::string Number = std::to_string(static_cast<uint32_t>(Value));
  const Symbols &Names = N.getSymbols();
  const bool OmitsLinks = N.getView().OmitsLinks;
  switch (Type.Class) {
  case OperandClass::Link:
    return OmitsLinks && N.getLinkId(Operand) == UnprintedLink ? ""
                                                               : Number + "^";
  case OperandClass::Symbol:
    if (Value <= 0)
      return Number + "~";
    return Number + "~" +
           formatBracketed(N.is(Op::ACON) ? Names.getAddressText(Value)
                                          : Names.getSymbolText(Value),
                           MaxLength);
  case OperandClass::Name:
    return Number + "~ " + formatBracketed(Names.getNameText(Value), MaxLength);
  case OperandClass::Scalar:
    return formatScalar(N, Operand);
  default:
    return OmitsLinks && Type.ValueKind == Kind::HP
               ? ""
               : formatRegister(Type, Value);
  }
}

template <class Flag, size_t Count>
std::string formatFlags(const View &IR, uint64_t Flags,
                        const std::array<std::string_view, Count> &Words) {
  std::string Out = "flags:";
  for (size_t Bit = 0; Bit < Count; ++Bit)
    if ((Flags & getFlagMask(IR, static_cast<Flag>(Bit))) != 0)
      Out.append(" ").append(Words[Bit]);
  return Out;
}

std::string formatSignedField(const ListArray &List, uint32_t Id,
                              uint32_t Offset, size_t Width) {
  return padLeft(
      std::to_string(static_cast<int32_t>(List.getField(Id, Offset))), Width);
}

} // namespace

std::string getOpcodeText(Node N) {
  if (!N.exists())
    return "#0";
  if (N.getInfo().NameLength != 0)
    return std::string(N.getInfo().getName());
  if (N.getRawOpcode() == DeletedOpcode)
    return "**DELETED**";
  const Text Name = N.getSymbols().getUnknownOpcodeText(N.getRawOpcode());
  return Name.Size != 0 ? std::string(str(Name).substr(0, MaxOpcodeName + 1))
                        : "#" + std::to_string(N.getRawOpcode());
}

NodeLine formatNode(Node N, size_t MaxLength) {
  NodeLine Line;
  const auto Append = [&](unsigned Operand, const std::string &Field) {
    if (Field.empty())
      return;
    // Numbers line up in columns, as in flang2's dump.
    const size_t NumberWidth =
        std::min(Field.find_first_of("^~"), Field.size());
    Line.Text.append(Operand != 0 && NumberWidth < 5 ? 6 - NumberWidth : 1,
                     ' ');
    Line.Spans[Operand] = {Line.Text.size(), Field.size()};
    Line.Text += Field;
  };
  Line.Text = std::to_string(N.getId());
  padTo(Line.Text, 4);
  Append(0, getOpcodeText(N));
  // Align the operands, unless there are none.
  if (N.getInfo().OperandCount != 0)
    padTo(Line.Text, Line.Spans[0].first + 9);
  for (unsigned Operand = 1; Operand <= N.getInfo().OperandCount; ++Operand)
    Append(Operand, formatOperand(N, Operand, MaxLength));
  if (N.isValid() && N.hasAlternate())
    Append(AltOperand, std::to_string(N.getLinkId(AltOperand)) + "^-alt");
  return Line;
}

std::string formatBlock(const View &IR, BlockId Id) {
  const BlockArray &List = IR.Blocks;
  return "Block " + padLeft(std::to_string(List.getNumber(Id)), 5) +
         ", line:" + formatSignedField(List, Id, List.Line, 6) +
         ", label:" + formatSignedField(List, Id, List.Label, 6) +
         ", assn:     0, fih:" + formatSignedField(List, Id, List.File, 3) +
         ", " +
         formatFlags<BlockFlag>(
             IR, readField<uint64_t>(List.getRecord(Id), List.Flags),
             BlockFlagWords);
}

std::string formatStatement(const View &IR, StatementId Id) {
  const StatementArray &List = IR.Statements;
  return " " + padLeft(std::to_string(List.getNumber(Id)), 5) + "  " +
         padLeft(std::to_string(List.getField(Id, List.Root)), 5) + "^  " +
         formatFlags<StatementFlag>(IR, List.getField(Id, List.Flags),
                                    StatementFlagWords);
}

} // namespace ili

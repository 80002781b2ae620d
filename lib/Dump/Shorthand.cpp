#include "ili/Dump/Shorthand.h"

#include "Dump/Markers.h"
#include "IR/OpcodeRow.h"
#include "ili/IR/Store.h"

namespace ili {
namespace {

std::string formatRequiredFlags(std::string_view Opcode) {
  const uint32_t Flags = getRequiredFlags(getOpcodeInfo(
      getBuiltinOpcodes(), static_cast<uint32_t>(opinfo::findOpcode(Opcode))));
  return Flags == 0
             ? ""
             : " " + std::string(StatementFlagWords[__builtin_ctz(Flags)]);
}

class ShorthandExpander {
public:
  void addLine(llvm::StringRef Line) {
    if (Line.empty())
      return;
    if (Line.consume_front(">"))
      addRoot(trim(Line));
    else if (Line[0] >= 'a' && Line[0] <= 'z')
      Facts.append(Line) += '\n';
    else if (Line[0] == 'B')
      addBlock(Line);
    else
      addNode(Line);
  }

  std::string finish() {
    addDefaultBlocksBefore(3);
    if (!HasLastBlock) {
      Listing += "Block 99, flags: FT XT LAST\n";
      addRoot(std::to_string(Opcodes.size()) + " EXIT 10~<example>");
    }
    const std::string Body = Listing + std::string(AreaHeader) + "\n" + Area;
    if (Facts.empty())
      return std::string(ExpanderHeader) + "example\" *****\n" + Body +
             std::string(SchedulerLine) + "\n";
    return std::string(SnapshotStart) + std::to_string(SnapshotVersion) +
           " *****\nroutine example\n" + Facts + Body +
           std::string(SnapshotEnd) + "\n";
  }

private:
  void addDefaultBlocksBefore(unsigned Number) {
    if (LastBlock < 1 && Number > 1) {
      Listing += "Block 1, label: 10, flags: FT EN\n";
      addStatement("2^", "");
    }
    if (LastBlock < 2 && Number > 2)
      Listing += "Block 2, flags: FT ENLAB\n";
    LastBlock = std::max(LastBlock, Number - 1);
  }

  void addBlock(std::string_view Line) {
    llvm::StringRef Rest = Line;
    takeWord(Rest);
    const unsigned Number =
        parseNumber<unsigned>(trim(takeUntil(Rest, ','))).value_or(3);
    addDefaultBlocksBefore(Number);
    LastBlock = std::max(LastBlock, Number);
    HasLastBlock |= contains(Line, " LAST");
    Listing.append(Line) += '\n';
  }

  void addNode(llvm::StringRef Line) {
    Area.append(Line) += '\n';
    takeWord(Line);
    Opcodes.emplace_back(takeWord(Line));
  }

  void addRoot(std::string_view Line) {
    if (LastBlock == 0)
      addDefaultBlocksBefore(3);
    const size_t Tail = std::min(Line.find(" |"), Line.find(" ;"));
    const std::string_view NodeText = trim(Line.substr(0, Tail));
    llvm::StringRef Rest = Line.substr(std::min(Tail, Line.size()));
    std::string_view Number = NodeText.substr(0, NodeText.find_first_of(" ^"));
    if (NodeText.substr(Number.size()) != "^")
      addNode(NodeText);
    const size_t Root = parseNumber<size_t>(Number).value_or(0);
    const std::string Flags = Rest.consume_front(" |") || Root >= Opcodes.size()
                                  ? ""
                                  : formatRequiredFlags(Opcodes[Root]);
    addStatement(std::string(Number) + "^", Flags + std::string(Rest));
  }

  void addStatement(const std::string &Root, const std::string &Flags) {
    Listing += "  " + std::to_string(++StatementCount) + "  " + Root +
               "  flags:" + Flags + "\n";
  }

  std::string Facts;
  std::string Listing;
  std::string Area = "1 NULL 0\n2 ENTRY 10~<example>\n";
  std::vector<std::string> Opcodes{"", "NULL", "ENTRY"};
  unsigned LastBlock = 0;
  unsigned StatementCount = 0;
  bool HasLastBlock = false;
};

} // namespace

std::string expandShorthand(std::string_view Shorthand) {
  ShorthandExpander Expander;
  for (llvm::StringRef Rest = Shorthand; !Rest.empty();)
    Expander.addLine(takeLine(Rest));
  return Expander.finish();
}

} // namespace ili

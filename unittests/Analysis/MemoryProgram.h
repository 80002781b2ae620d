// Builds shorthand IR for the tests of the memory analysis and its rules.
#ifndef ILI_UNITTESTS_ANALYSIS_MEMORYPROGRAM_H
#define ILI_UNITTESTS_ANALYSIS_MEMORYPROGRAM_H

#include "Support/Findings.h"

#include <map>

namespace ili::test {

/// A Link is the text of a node operand, such as `7^`. All values have 8 bytes.
/// No node is shared unless the test reuses its Link.
class MemoryProgram {
public:
  using Link = std::string;

  /// \p Properties is the rest of the snapshot's `variable` line. A variable
  /// that is not declared is an 8-byte local of the compiler.
  void declareVariable(const std::string &Name, const std::string &Properties) {
    addFact("variable", Name, Properties);
    IsDeclared[Name] = true;
  }
  void addAttributes(const std::string &Name, const std::string &Attributes) {
    addFact("attributes", Name, Attributes);
  }

  void setScope(const std::string &Fields) {
    Facts += "scope " + Fields + "\n";
  }

  Link addNode(const std::string &Text) {
    Body += std::to_string(++NodeCount) + " " + Text + "\n";
    return std::to_string(NodeCount) + "^";
  }
  Link addStatement(const std::string &Text) {
    Body += "> ";
    return addNode(Text);
  }
  Link addInteger(int64_t Value) {
    return addNode("KCON " + formatSymbol(std::to_string(Value)));
  }
  Link addOffset(int64_t Value) {
    return addNode("ACON " + formatSymbol("0," + std::to_string(Value)));
  }
  Link addNull() { return addOffset(0); }
  Link addAddress(const std::string &Name, int64_t Offset = 0) {
    const std::string Text = Name + "," + std::to_string(Offset);
    Link &Address = Addresses[Text];
    if (!Address.empty())
      return Address;
    if (!IsDeclared[Name])
      declareVariable(Name, "local made bytes 8");
    addFact("address", Text, getSymbol(Name));
    return Address = addNode("ACON " + formatSymbol(Text));
  }
  /// Returns a value about which the analysis knows nothing.
  Link addUnknown() {
    if (!IsDeclared["global"])
      declareVariable("global", "static bytes 8");
    return addLoad(addAddress("global"));
  }

  Link addLoad(const Link &Address) {
    return addNode("LDKR " + Address + " 1~ <?vol> i8");
  }
  Link addPointerLoad(const std::string &Name) {
    return addNode("LDA " + addAddress(Name) + " 1~ <?vol>");
  }
  Link addStore(const Link &Value, const Link &Address) {
    return addStatement("STKR " + Value + " " + Address + " 1~ <?vol> i8");
  }
  Link addPointerStore(const Link &Value, const std::string &Name) {
    return addStatement("STA " + Value + " " + addAddress(Name) + " 1~ <?vol>");
  }

  /// Each of \p Arguments is an address.
  Link addCallNode(const std::string &Name,
                   const std::vector<Link> &Arguments) {
    Link Chain = "1^";
    for (size_t Index = Arguments.size(); Index != 0; --Index)
      Chain = addNode(("ARGAR " + Arguments[Index - 1])
                          .append(" ")
                          .append(Chain)
                          .append(" 0"));
    return addNode("JSR " + formatSymbol(Name) + " " + Chain);
  }
  Link addCall(const std::string &Name, const std::vector<Link> &Arguments) {
    Link Call = addCallNode(Name, Arguments);
    Body += "> " + Call + "\n";
    return Call;
  }
  /// Allocates as many elements as the variable \p Count holds.
  Link addAllocation(const std::string &Pointer,
                     const std::string &Count = "global") {
    addUnknown();
    const Link Other = addAddress("global");
    return addCall("f90_alloc04a_i8", {addAddress(Count), Other, Other,
                                       addNull(), addAddress(Pointer)});
  }
  Link addDeallocation(const std::string &Pointer) {
    return addCall("f90_dealloc03a_i8", {addNull(), addPointerLoad(Pointer)});
  }

  /// Each of these ends the block.
  Link addBranchIfZero(const Link &Value, unsigned Label) {
    return addBranch("KCJMPZ " + Value + " eq", Label);
  }
  Link addBranch(const std::string &Text, unsigned Label) {
    Link Branch = addStatement(Text + " " + formatSymbol(formatLabel(Label)));
    Body += "Block " + std::to_string(++BlockCount) + ", flags: FT\n";
    return Branch;
  }
  void addLabel(unsigned Label) {
    Body += "Block " + std::to_string(++BlockCount) +
            ", label: " + getSymbol(formatLabel(Label)) + ", flags: FT\n";
  }

  std::string getShorthand() const {
    return Facts + Body + "Block " + std::to_string(BlockCount + 1) +
           ", flags: FT XT LAST\n> " + std::to_string(NodeCount + 1) +
           " EXIT 10~<example>";
  }
  /// Returns the findings of the rules that use the memory analysis.
  Findings collectMemoryFindings() const {
    Findings Result;
    for (const std::string &Finding : collectFindings(getShorthand()))
      for (const char *Part : {"-init ", "null-access ", "-free ",
                               "allocation-bounds ", "problem "})
        if (Finding.find(Part) != std::string::npos)
          Result.push_back(Finding);
    return Result;
  }

private:
  static std::string formatLabel(unsigned Label) {
    return ".L" + std::to_string(Label);
  }
  std::string getSymbol(const std::string &Text) {
    return std::to_string(
        Symbols.try_emplace(Text, Symbols.size() + 11).first->second);
  }
  std::string formatSymbol(const std::string &Text) {
    return getSymbol(Text) + "~<" + Text + ">";
  }
  void addFact(const char *Keyword, const std::string &Symbol,
               const std::string &Rest) {
    Facts += Keyword + (" " + getSymbol(Symbol)) + " " + Rest + "\n";
  }

  std::string Facts;
  std::string Body;
  std::map<std::string, size_t> Symbols;
  std::map<std::string, Link> Addresses;
  std::map<std::string, bool> IsDeclared;
  unsigned NodeCount = 2;
  unsigned BlockCount = 2;
};

/// Returns the one finding of \p RuleId at \p Location, in the form of
/// Findings.
inline Findings expectAt(const std::string &RuleId,
                         const MemoryProgram::Link &Location,
                         const char *Operand = "") {
  return {RuleId + " " + Location.substr(0, Location.size() - 1) + Operand};
}

} // namespace ili::test

#endif

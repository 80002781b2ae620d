// Parses and validates waiver files: `RULE [key=value]... -- reason` a line.
#include "ili/Verify/Policy.h"

#include "IR/OpcodeRow.h"
#include "Verify/EntryFile.h"
#include "ili/IR/OpcodeTable.h"

#include <llvm/ADT/StringExtras.h>

#include <fnmatch.h>

namespace ili {

static bool isKindName(std::string_view Name) {
  return parseSpelling<Kind>(Name, FlangKindCount).has_value();
}

/// Checks only the spelling, because a fork's opcodes are not known yet.
static EntryError checkNameList(llvm::StringRef Names, bool AllowKinds) {
  do {
    const std::string_view Name = takeUntil(Names, ',');
    const bool IsOpcode =
        !Name.empty() &&
        Name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
            std::string_view::npos;
    if (!IsOpcode && !(AllowKinds && isKindName(Name)))
      return std::string("expected an opcode in upper case") +
             (AllowKinds ? " or a kind such as 'kr'" : "") + ", found " +
             quoteWord(Name);
  } while (!Names.empty());
  return std::nullopt;
}

static EntryError parseWaiverField(std::string_view Word, Waiver &W) {
  llvm::StringRef Value = Word;
  const std::string_view Key = takeUntil(Value, '=');
  if (Value.empty())
    return "expected key=value or '--', found " + quoteWord(Word);
  const auto SetField = [&](std::string_view &Field) -> EntryError {
    if (!Field.empty())
      return "duplicate key " + quoteWord(Key);
    Field = Value;
    return std::nullopt;
  };
  if (Key == "name")
    return SetField(W.Name);
  if (Key == "routine")
    return SetField(W.RoutinePattern);
  if (Key == "opcode" || Key == "found") {
    if (EntryError Error = checkNameList(Value, Key == "found"))
      return Error;
    return SetField(Key == "found" ? W.OperandPattern : W.Opcodes);
  }
  if (Key != "operand")
    return "unknown key " + quoteWord(Key) +
           "; the keys are opcode, operand, found, routine and name";
  if (W.Operand != 0)
    return "duplicate key 'operand'";
  W.Operand =
      Value == "alt" ? AltOperand : parseNumber<unsigned>(Value).value_or(0);
  if (W.Operand == 0 || W.Operand > AltOperand)
    return "expected an operand from 1 to 5 or 'alt', found " +
           quoteWord(Value);
  return std::nullopt;
}

static EntryError parseWaiver(UserWaiver &W, bool AllowsUnknownRules) {
  llvm::StringRef Line = W.Text;
  const std::string_view Id = takeWord(Line);
  if (const std::optional<Rule> RuleId = findRule(Id))
    W.RuleId = *RuleId;
  else if (AllowsUnknownRules)
    W.UnknownRule = Id;
  else
    return "unknown rule " + quoteWord(Id);
  for (std::string_view Word = takeWord(Line); !Word.empty() && Word != "--";
       Word = takeWord(Line))
    if (EntryError Error = parseWaiverField(Word, W))
      return Error;
  W.Reason = trim(Line);
  if (W.Reason.empty())
    return "expected '--' and a reason at the end of the waiver";
  return std::nullopt;
}

std::optional<FileError> Policy::addWaivers(std::string_view Contents,
                                            std::string_view Path) {
  return forEachEntry(Contents, [&](std::string_view Line, uint32_t Number) {
    const auto W = std::make_shared<UserWaiver>();
    W->File = Path;
    W->Line = Number;
    W->Text = Line;
    W->DefaultName = W->File + ":" + std::to_string(Number);
    EntryError Error = parseWaiver(*W, AllowsUnknownRules);
    if (W->Name.empty())
      W->Name = W->DefaultName;
    if (!Error)
      UserWaivers.push_back(W);
    return Error;
  });
}

std::optional<std::string>
diagnoseWaiver(const Waiver &W,
               const std::function<bool(std::string_view)> &IsForkOpcode) {
  for (llvm::StringRef Names : {W.Opcodes, W.OperandPattern})
    while (!Names.empty()) {
      const std::string_view Name = takeUntil(Names, ',');
      if (isKindName(Name) || opinfo::findOpcode(Name) != Op::Foreign ||
          IsForkOpcode(Name))
        continue;
      std::string Lower(Name);
      llvm::transform(Lower, Lower.begin(), llvm::toLower);
      return quoteWord(Name) + " is not an opcode of this compiler" +
             (isKindName(Lower) ? "; the kind is spelled " + quoteWord(Lower)
                                : "");
    }
  const std::string_view Pattern = W.RoutinePattern;
  if (Pattern.find_first_of(",'\"") != std::string_view::npos)
    return "'routine' takes one glob pattern, without commas or quotes";
  if (!Pattern.empty() && llvm::toLower(Pattern[0]) != Pattern[0] &&
      fnmatch(std::string(Pattern).c_str(), "MAIN", 0) != 0)
    return "the pattern " + quoteWord(Pattern) +
           " is in upper case, but Flang's routine names are in lower case";
  if (W.Operand == 0 || W.Operand == AltOperand)
    return std::nullopt;
  for (llvm::StringRef Names = W.Opcodes; !Names.empty();) {
    const Op Opcode = opinfo::findOpcode(takeUntil(Names, ','));
    if (Opcode == Op::Foreign)
      continue;
    const OpcodeInfo &Info =
        getOpcodeInfo(getBuiltinOpcodes(), static_cast<uint32_t>(Opcode));
    const std::string Prefix = "operand " + std::to_string(W.Operand) + " of " +
                               std::string(Info.getName());
    if (W.Operand > Info.OperandCount)
      return Prefix + " does not exist";
    if (!W.OperandPattern.empty() &&
        (Info.LinkMask & makeMask(W.Operand - 1)) == 0)
      return Prefix + " is not a link, which 'found' requires";
  }
  return std::nullopt;
}

} // namespace ili

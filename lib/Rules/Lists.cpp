// Rules on the linked lists of blocks and statements, and on their numbering.
#include "Rules/Checks.h"

namespace ili {

static const char *getRecordNoun(const ListError &Error) {
  return Error.InBlockList ? "block" : "statement";
}

/// Returns `block N` or `statement N` for the record that has the wrong field.
static std::string formatRecord(const ListError &Error, const View &IR) {
  const IRLocation &Location = Error.Location;
  if (Location.Statement != 0)
    return "statement " +
           std::to_string(IR.Statements.getNumber(Location.Statement));
  if (Location.Block != 0)
    return "block " + std::to_string(IR.Blocks.getNumber(Location.Block));
  return "the routine";
}

static void reportListError(const ListError &Error, RuleContext &Context) {
  const View &IR = Context.getRoutine().getView();
  const char *Noun = getRecordNoun(Error);
  const std::string Record = formatRecord(Error, IR);
  if (Error.Kind == ListError::OutOfRange)
    Context
        .emitFinding(Error.Location, Record, " links to ", Noun, " ",
                     Error.Actual, ", which does not exist")
        .setExpected("the index of a ", Noun)
        .setActual(Error.Actual);
  else if (Error.Kind == ListError::Repeated)
    Context
        .emitFinding(Error.Location, Record, " links to ", Noun, " ",
                     Error.Actual, ", which is already in a list")
        .setExpected("a ", Noun, " that is in no list")
        .setActual(Noun, " ", Error.Actual);
  else if (Error.Kind == ListError::WrongLast)
    Context
        .emitFinding(Error.Location, "the 'last' field of ", Record, " is ",
                     Error.Actual, ", but its list ends at statement ",
                     Error.Expected)
        .setExpected(Error.Expected)
        .setActual(Error.Actual)
        // The block has lost statements, but its list still terminates.
        .setRecoverable(Error.Actual < IR.Statements.Count);
}

void checkBlockList(const ListError &Error, RuleContext &Context) {
  if (Error.InBlockList)
    reportListError(Error, Context);
}

void checkStatementList(const ListError &Error, RuleContext &Context) {
  if (!Error.InBlockList)
    reportListError(Error, Context);
}

void checkListPrev(const ListError &Error, RuleContext &Context) {
  if (Error.Kind == ListError::WrongPrev)
    Context
        .emitFinding(Error.Location, "the 'prev' field of ",
                     formatRecord(Error, Context.getRoutine().getView()),
                     " is ", Error.Actual, ", expected ", Error.Expected)
        .setExpected(Error.Expected)
        .setActual(Error.Actual);
}

void checkListFree(const ListError &Error, RuleContext &Context) {
  if (Error.Kind == ListError::Freed)
    Context
        .emitFinding(Error.Location,
                     formatRecord(Error, Context.getRoutine().getView()),
                     " has been freed, but is still linked into the routine")
        .setExpected("an allocated ", getRecordNoun(Error))
        .setActual("a freed ", getRecordNoun(Error));
}

template <class Record>
static void checkUniqueNumbers(const std::vector<Record> &Records,
                               const char *Noun, RuleContext &Context) {
  // Ascending numbers are unique, and most routines have them.
  if (std::adjacent_find(Records.begin(), Records.end(),
                         [](const Record &LHS, const Record &RHS) {
                           return LHS.getNumber() >= RHS.getNumber();
                         }) == Records.end())
    return;
  std::vector<std::pair<uint32_t, ListIndex>> Numbers;
  Numbers.reserve(Records.size());
  for (const Record &Current : Records)
    Numbers.emplace_back(Current.getNumber(), Current.getIndex());
  llvm::sort(Numbers, std::less());
  for (size_t First = 0, Index = 1; Index < Numbers.size(); ++Index) {
    const auto [Number, Duplicate] = Numbers[Index];
    if (Number != Numbers[First].first)
      First = Index;
    else
      Context
          .emitFinding(Records[Duplicate], "two ", Noun, "s have the number ",
                       Number)
          .setExpected("a unique number")
          .setActual(Number)
          .addNote(Records[Numbers[First].second], "the first is here");
  }
}

void checkUniqueIds(const Routine &R, RuleContext &Context) {
  if (!R.getView().Blocks.NumberIsIndex)
    checkUniqueNumbers(R.blocks(), "block", Context);
  if (!R.getView().Statements.NumberIsIndex)
    checkUniqueNumbers(R.statements(), "statement", Context);
  if (!R.hasRepeatedLabel())
    return;
  for (const Block &B : R.blocks())
    if (const Block *First = R.findBlockByLabel(B.getLabel());
        First != nullptr && First != &B)
      Context
          .emitFinding(B, "blocks ", First->getNumber(), " and ", B.getNumber(),
                       " both have the label ", B.getLabel())
          .setExpected("a unique label")
          .setActual(B.getLabel())
          .addNote(*First, "the first is here");
}

} // namespace ili

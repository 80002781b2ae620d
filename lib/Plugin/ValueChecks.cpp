#include "Plugin/ValueChecks.h"

#include "Rules/Rewrites.h"
#include "Semantics/PhaseEditChecker.h"

#include <fstream>

namespace ili {
namespace {

constexpr const char *SimplifierFile = "iliutil.cpp";

/// Returns the function to which addili dispatches opcodes of \p Class.
const char *getSimplifierFunction(OpClass Class) {
  switch (Class) {
  case OpClass::Arithmetic:
    return "addarth";
  case OpClass::Branch:
    return "addbran";
  case OpClass::Other:
    return "addother";
  default:
    return "addili";
  }
}

/// Returns the line of the least indented `case Label:` in \p Function, or else
/// the line of the function's name, or 0 if \p Path does not define it.
uint32_t findCaseLine(const std::string &Path, const std::string &Function,
                      const std::string &Label) {
  std::ifstream Source(Path);
  const std::string Definition = Function + '(';
  const std::string Case = "case " + Label + ':';
  uint32_t Match = 0;
  size_t MinIndent = std::string::npos;
  std::string Line;
  for (uint32_t Number = 1; std::getline(Source, Line); ++Number) {
    if (Line.rfind("#line ", 0) == 0) {
      Number = std::strtoul(&Line[Line.find(' ')], nullptr, 10) - 1;
    } else if (Match == 0) {
      Match = Line.rfind(Definition, 0) == 0 ? Number : 0;
    } else if (Line.rfind('}', 0) == 0) {
      break;
    } else if (const size_t Indent = Line.find(Case); Indent < MinIndent) {
      MinIndent = Indent;
      Match = Number;
    }
  }
  return Match;
}

} // namespace

/// Searches the compiler's source for \p Label in \p Function. Returns one
/// frame, or none if the source is unavailable.
const std::vector<CodeFrame> &
RewriteLocator::findCase(const std::string &Function,
                         const std::string &Label) {
  const auto [Entry, IsNew] = CaseCache.try_emplace(Function + ' ' + Label);
  if (IsNew)
    for (const char *File : {SimplifierFile, "exp_ftn.cpp", "expand.cpp",
                             "exp_rte.cpp", "llopt.cpp"}) {
      const std::string Path = std::string("tools/flang2/flang2exe/") + File;
      if (const uint32_t Line =
              findCaseLine(SourceRoot + '/' + Path, Function, Label))
        return Entry->second = {{Function, Path, Line}};
    }
  return Entry->second;
}

CreationSite RewriteLocator::locate(const HookCallSite &Call,
                                    CreationSite ResultSite,
                                    bool IsResultConstant) {
  std::vector<CodeFrame> &Frames = ResultSite.Frames;
  if (Call.Function != nullptr) {
    // The nested calls of addili passed their own checks, so drop their frames.
    Frames.erase(Frames.begin(),
                 llvm::find_if(Frames, [](const CodeFrame &Frame) {
                   return Frame.File.find(SimplifierFile) == std::string::npos;
                 }));
    ResultSite.Ilm = Call.Ilm;
    if (Frames.empty())
      Frames = findCase(Call.Function, "IM_" + ResultSite.Ilm);
    return ResultSite;
  }

  const OpcodeInfo &Info =
      getOpcodeInfo(getBuiltinOpcodes(), static_cast<uint32_t>(Call.Requested));
  const std::string Function = getSimplifierFunction(Info.Declared.Class);
  // All constant folds of a function create their result on one shared line.
  if (!Frames.empty() &&
      !(IsResultConstant && Frames.front().Function == Function))
    return ResultSite;
  const std::vector<CodeFrame> &Case =
      findCase(Function, "IL_" + std::string(Info.getName()));
  if (Frames.empty())
    Frames = Case;
  else if (!Case.empty())
    Frames.front() = Case.front();
  return ResultSite;
}

ValueChecks::ValueChecks(Host &Compiler, Session &Checks,
                         std::string SourceRoot)
    : Rewrites(*this, Checks.needsWaivedFindings()), Compiler(Compiler),
      Checks(Checks), Locator(std::move(SourceRoot)) {}

void ValueChecks::beginRoutine() {
  Rewrites.invalidateCaches();
  WrongRewrites.clear();
}

void ValueChecks::runEditingPhase(llvm::function_ref<void()> Phase,
                                  const char *Function) {
  std::optional<PhaseEditChecker> Edits;
  if (Checks.checksEveryPhase())
    Edits.emplace(Compiler.getRoutine());
  const PreCallState Before = Rewrites.saveState(0);
  Phase();
  Rewrites.invalidateCaches();
  if (!Edits || Rewrites.hasMismatchSince(Before, MismatchKind::Value))
    return;
  const View &IR = Compiler.getRoutine();
  for (PhaseEditChecker::WrongEdit &Edit :
       Edits->findWrongEdits(IR, Rewrites.Refinement, getMode()))
    Rewrites.report(
        std::move(Edit.Mismatch), Edit.Location,
        {Rewrites.saveState(IR.Nodes.Count), Op::Invalid, Function});
}

/// Publishes immediately, because the compiler may crash later in the phase.
void ValueChecks::reportWrongRewrite(WrongRewrite Rewrite,
                                     const HookCallSite &Call) {
  Rewrite.Line = Compiler.getPosition().Line;
  const Node Result(getNodes(), Rewrite.Result);
  CreationSite ResultSite;
  // Poison is common and waived by default, so it does not start a symbolizer.
  if (Result.exists() && Result.getId() >= Call.Before.FirstNewNode &&
      Rewrite.Mismatch->Mismatch != MismatchKind::Poison)
    ResultSite = Compiler.getCreationSite({IRUnit::Node, Result.getId()});
  WrongRewrites.push_back(std::move(Rewrite));
  Checks.reportExternalFinding(
      makeRewriteFinding(Result.getView(), WrongRewrites.back()),
      Locator.locate(Call, std::move(ResultSite),
                     Result.getOpClass() == OpClass::Constant));
}

} // namespace ili

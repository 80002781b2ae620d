#include "Plugin/FrameFilter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <tuple>

#include <fnmatch.h>

namespace ili {

static constexpr std::array WrapperFunctions = {
    // Nodes and constants.
    "get_ili*", "new_ili", "ad[1-5]*ili", "ad_[ika]con*",
    // Statements and blocks.
    "addilt", "chk_block*", "*addbih", "addnewbih", "cr_block",
    // Calls and their arguments.
    "mk_function_call", "mk_kmpc_api_call", "mk_tgt_api_call",
    "ll_ad_outlined_func2", "ad_func", "add_arg_ili", "add_to_args",
    "gen_arg_ili", "jsrAddArg", "makeCall", "makeCallResult",
    "ll_make_outlined_g*", "ll_make_kmpc_generic_*",
    // Operands of OpenMP calls.
    "ld_sptr", "gen_null_arg", "genNullArg", "genIntLoad", "genIntStore"};
static constexpr std::array MainLoopFunctions = {"eval_ilm*", "expand",
                                                 "process_input", "main"};
/// The plugin's directories, and the headers that are inlined into it.
static constexpr std::array HiddenDirectories = {"lib/Flang/", "lib/Plugin/",
                                                 "include/c++/", "llvm/ADT/"};
/// The functions between the detection of an error and its message.
static constexpr std::array ErrorFunctions = {
    "display_error", "error",  "interr",  "interrf",
    "dassert_err",   "errsev", "errfatal"};

template <class Patterns>
static bool matchesFunction(const CodeFrame &Frame, const Patterns &Globs) {
  return llvm::any_of(Globs, [&](const char *Glob) {
    return (Glob[0] == '*' || Glob[0] == Frame.Function[0]) &&
           fnmatch(Glob, Frame.Function.c_str(), 0) == 0;
  });
}

ClassifiedFrame::ClassifiedFrame(CodeFrame Original)
    : Frame(std::move(Original)) {
  // The plugin renames the original of a function that it wraps to stock_NAME.
  if (llvm::StringRef Name = Frame.Function; Name.consume_front("stock_"))
    Frame.Function = Name.str();
  if (Frame.File.empty() ||
      llvm::any_of(HiddenDirectories, [&](const char *Directory) {
        return Frame.File.find(Directory) != std::string::npos;
      }))
    Kind = Hidden;
  else if (Frame.Function == "addili")
    Kind = NodeFactory;
  else if (matchesFunction(Frame, WrapperFunctions))
    Kind = Wrapper;
  else if (matchesFunction(Frame, MainLoopFunctions))
    Kind = MainLoop;
}

std::vector<const CodeFrame *>
selectCreationFrames(llvm::ArrayRef<const ClassifiedFrame *> Stack) {
  constexpr size_t MaxFrames = 6;
  const auto *Factory = llvm::find_if(Stack, [](const ClassifiedFrame *Entry) {
    return Entry->Kind == ClassifiedFrame::NodeFactory;
  });
  if (Factory != Stack.end())
    Stack = Stack.drop_front(Factory - Stack.begin());
  std::vector<const CodeFrame *> Selected;
  Selected.reserve(MaxFrames);
  const CodeFrame *OutermostWrapper = nullptr;
  for (const ClassifiedFrame *Entry : Stack) {
    const bool IsMainLoop = Entry->Kind == ClassifiedFrame::MainLoop;
    if (Selected.size() == MaxFrames || (IsMainLoop && !Selected.empty()))
      break;
    if (IsMainLoop || Entry->Kind == ClassifiedFrame::Relevant)
      Selected.push_back(&Entry->Frame);
    else if (Entry->Kind == ClassifiedFrame::Wrapper)
      OutermostWrapper = &Entry->Frame;
  }
  if (Selected.empty() && OutermostWrapper != nullptr)
    Selected.push_back(OutermostWrapper);
  return Selected;
}

/// Returns one copy of each frame that repeats in \p Stack, in source order.
static std::vector<CodeFrame>
findRecursiveFrames(const std::vector<CodeFrame> &Stack) {
  std::vector<CodeFrame> Repeated;
  for (const CodeFrame &Frame : Stack)
    if (llvm::count(Stack, Frame) > 2 && !llvm::is_contained(Repeated, Frame))
      Repeated.push_back(Frame);
  std::sort(Repeated.begin(), Repeated.end(),
            [](const CodeFrame &Left, const CodeFrame &Right) {
              return std::tie(Left.File, Left.Line) <
                     std::tie(Right.File, Right.Line);
            });
  return Repeated;
}

std::vector<CodeFrame> selectCrashFrames(std::vector<CodeFrame> Stack,
                                         bool IsStackOverflow) {
  constexpr size_t MaxFrames = 24;
  std::vector<CodeFrame> Selected;
  for (CodeFrame &Frame : Stack) {
    ClassifiedFrame Entry(std::move(Frame));
    if (matchesFunction(Entry.Frame, ErrorFunctions))
      Selected.clear();
    else if (Entry.Kind != ClassifiedFrame::Hidden)
      Selected.push_back(std::move(Entry.Frame));
  }
  if (IsStackOverflow)
    if (auto Repeated = findRecursiveFrames(Selected); !Repeated.empty())
      Selected = std::move(Repeated);
  Selected.resize(std::min(Selected.size(), MaxFrames));
  return Selected;
}

} // namespace ili

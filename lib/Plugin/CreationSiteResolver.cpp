#include "Plugin/CreationSiteResolver.h"

#include <utility>

namespace ili {

const std::vector<ClassifiedFrame> &
CreationSiteResolver::getFrames(uint32_t ReturnAddress) {
  if (!Lines)
    Lines.emplace(Tree, CacheDirectory);
  const auto [It, IsNew] = FramesByAddress.try_emplace(ReturnAddress);
  if (!IsNew || LacksAddr2line)
    return It->second;
  std::optional<std::vector<CodeFrame>> Frames =
      Lines->getFrames(ReturnAddress);
  LacksAddr2line = !Frames;
  if (Frames)
    for (CodeFrame &Frame : *Frames) {
      HasLineTables |= !Frame.File.empty();
      It->second.emplace_back(std::move(Frame));
    }
  return It->second;
}

const CreationSite &CreationSiteResolver::resolve(const CallStack &Stack) {
  const CreationSite *&Site = SiteByStack[Stack];
  if (Site != nullptr)
    return *Site;
  StackFrames.clear();
  for (const uint32_t Address : Stack.ReturnAddresses)
    if (Address != 0)
      for (const ClassifiedFrame &Frame : getFrames(Address))
        StackFrames.push_back(&Frame);
  const auto [It, IsNew] =
      Sites.try_emplace({Stack.Ilm, selectCreationFrames(StackFrames)});
  if (IsNew) {
    It->second.Ilm = GetIlmName(Stack.Ilm);
    It->second.Frames.reserve(It->first.second.size());
    for (const CodeFrame *Frame : It->first.second)
      It->second.Frames.push_back(*Frame);
  }
  Site = &It->second;
  return *Site;
}

const char *CreationSiteResolver::takeWarning() {
  if (!Lines || HasLineTables || std::exchange(HasWarned, true))
    return nullptr;
  return LacksAddr2line
             ? "ili-verify: note: findings have no creation sites, "
               "because addr2line could not be run\n"
             : "ili-verify: note: findings have no creation sites, "
               "because flang2 has no line tables; is it stripped?\n";
}

} // namespace ili

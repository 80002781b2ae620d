#include "ili/Dump/CreationSiteTable.h"

#include "Dump/Keywords.h"
#include "Dump/LineBuffer.h"
#include "Support/StringUtils.h"

namespace ili {

/// Indexed by IRUnit::UnitKind.
static constexpr std::string_view UnitKindLetters = "nsb";
static constexpr std::string_view NoIlm = "-";

std::string getCreationKey(IRUnit Unit) {
  std::array<char, 12> Key{UnitKindLetters[Unit.Kind]};
  return {Key.data(),
          std::to_chars(&Key[1], Key.data() + Key.size(), Unit.Number).ptr};
}

std::string getCreationKey(Rule RuleId, IRUnit Unit) {
  return std::string(getRuleInfo(RuleId).Id) + "@" + getCreationKey(Unit);
}

std::optional<IRUnit> parseCreationKey(std::string_view Key) {
  const size_t KindIndex =
      Key.empty() ? std::string_view::npos : UnitKindLetters.find(Key[0]);
  if (KindIndex == std::string_view::npos)
    return std::nullopt;
  const std::optional<uint32_t> Number = parseNumber<uint32_t>(Key.substr(1));
  if (!Number)
    return std::nullopt;
  return IRUnit{static_cast<IRUnit::UnitKind>(KindIndex), *Number};
}

size_t CreationSiteTable::addSite(const CreationSite &Site) {
  SiteEntry &Entry = Sites.emplace_back();
  Entry.Ilm = Site.Ilm;
  Entry.FrameIndices.reserve(Site.Frames.size());
  for (const CodeFrame &Frame : Site.Frames) {
    const auto [It, IsNew] = IndexByFrame.try_emplace(Frame, Frames.size());
    if (IsNew)
      Frames.push_back(Frame);
    Entry.FrameIndices.push_back(It->second);
  }
  return Sites.size() - 1;
}

void CreationSiteTable::addKey(size_t SiteIndex, std::string_view Key) {
  (Sites[SiteIndex].Keys += ' ') += Key;
  if (!SiteByKey.empty())
    SiteByKey.emplace(Key, SiteIndex);
}

CreationSite CreationSiteTable::find(std::string_view Key) const {
  if (SiteByKey.empty())
    for (size_t Index = 0; Index < Sites.size(); ++Index)
      for (llvm::StringRef Keys = Sites[Index].Keys; !Keys.empty();)
        SiteByKey.emplace(takeWord(Keys), Index);
  const auto It = SiteByKey.find(std::string(Key));
  if (It == SiteByKey.end())
    return {};
  CreationSite Site{{}, Sites[It->second].Ilm};
  for (const uint32_t Index : Sites[It->second].FrameIndices)
    Site.Frames.push_back(Frames[Index]);
  return Site;
}

std::string CreationSiteTable::write() const {
  // Keeps each line well below Limits::LineBytes.
  constexpr size_t MaxKeyBytes = 2000;
  LineBuffer Lines;
  for (size_t Index = 0; Index < Frames.size(); ++Index)
    Lines.addLine(keyword::Frame, " ", Index + 1, " ", Frames[Index].Line, " ",
                  Frames[Index].Function, " ", Frames[Index].File);
  std::string FrameList;
  for (const SiteEntry &Site : Sites) {
    FrameList.clear();
    for (const uint32_t Index : Site.FrameIndices)
      (FrameList += FrameList.empty() ? ' ' : ',') += std::to_string(Index + 1);
    for (std::string_view Keys = Site.Keys;
         !Keys.empty() && !FrameList.empty();) {
      const std::string_view Chunk =
          Keys.substr(0, Keys.find(' ', MaxKeyBytes));
      Lines.addLine(keyword::CreationSite, " ",
                    Site.Ilm.empty() ? NoIlm : Site.Ilm, FrameList, Chunk);
      Keys.remove_prefix(Chunk.size());
    }
  }
  return std::move(Lines.Out);
}

bool CreationSiteTable::parseFrameLine(std::string_view Line) {
  llvm::StringRef Rest = Line;
  const bool IsInOrder =
      parseNumber<size_t>(takeWord(Rest)) == Frames.size() + 1;
  CodeFrame &Frame = Frames.emplace_back();
  const bool HasLine = takeInteger(Rest, Frame.Line);
  Frame.Function = takeWord(Rest);
  Frame.File = trim(Rest);
  return IsInOrder && HasLine && !Frame.File.empty();
}

bool CreationSiteTable::parseSiteLine(std::string_view Line) {
  llvm::StringRef Rest = Line;
  SiteEntry Site;
  if (const std::string_view Ilm = takeWord(Rest); Ilm != NoIlm)
    Site.Ilm = Ilm;
  for (llvm::StringRef FrameList = takeWord(Rest); !FrameList.empty();) {
    const uint32_t Number =
        parseNumber<uint32_t>(takeUntil(FrameList, ',')).value_or(0);
    if (Number == 0 || Number > Frames.size())
      return false;
    Site.FrameIndices.push_back(Number - 1);
  }
  Site.Keys = " " + Rest.str();
  Sites.push_back(std::move(Site));
  return !Rest.empty();
}

} // namespace ili

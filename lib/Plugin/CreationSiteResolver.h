// Turns the captured call stacks into creation sites.
#ifndef ILI_LIB_PLUGIN_CREATIONSITERESOLVER_H
#define ILI_LIB_PLUGIN_CREATIONSITERESOLVER_H

#include "Plugin/CallStacks.h"
#include "Plugin/FrameFilter.h"
#include "Plugin/LineCache.h"

#include <boost/container_hash/hash.hpp>

#include <unordered_map>

namespace ili {

class CreationSiteResolver {
public:
  /// Returns the name of an ILM opcode, or "" for 0.
  using IlmNameGetter = const char *(*)(uint32_t Opcode);

  CreationSiteResolver(const SourceTree &Tree, IlmNameGetter GetIlmName)
      : Tree(Tree), GetIlmName(GetIlmName) {}

  void setCacheDirectory(const std::string &Path) { CacheDirectory = Path; }
  /// Equal sites have the same address, which is valid as long as the resolver.
  const CreationSite &resolve(const CallStack &Stack);
  /// Returns a message after the first stack that could not be symbolized, and
  /// otherwise null.
  const char *takeWarning();

private:
  struct StackHash {
    size_t operator()(const CallStack &Stack) const {
      return std::hash<std::string_view>()(
          {reinterpret_cast<const char *>(&Stack), sizeof Stack});
    }
  };
  struct StackEqual {
    bool operator()(const CallStack &Left, const CallStack &Right) const {
      return Left.Ilm == Right.Ilm &&
             Left.ReturnAddresses == Right.ReturnAddresses;
    }
  };
  using SiteKey = std::pair<uint32_t, std::vector<const CodeFrame *>>;

  const std::vector<ClassifiedFrame> &getFrames(uint32_t ReturnAddress);

  SourceTree Tree;
  IlmNameGetter GetIlmName;
  std::string CacheDirectory;
  /// Created by the first getFrames().
  std::optional<LineCache> Lines;
  std::unordered_map<uint32_t, std::vector<ClassifiedFrame>> FramesByAddress;
  std::unordered_map<SiteKey, CreationSite, boost::hash<SiteKey>> Sites;
  std::unordered_map<CallStack, const CreationSite *, StackHash, StackEqual>
      SiteByStack;
  std::vector<const ClassifiedFrame *> StackFrames;
  bool LacksAddr2line = false;
  bool HasLineTables = false;
  bool HasWarned = false;
};

} // namespace ili

#endif

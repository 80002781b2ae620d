#include "ili/Report/Source.h"

#include "Support/FileSystem.h"
#include "Support/Formatting.h"
#include "Support/StringUtils.h"
#include "ili/Report/Report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <fstream>

namespace ili {

namespace fs = std::filesystem;

static bool hasFortranExtension(const fs::path &Path) {
  constexpr std::array<std::string_view, 13> Extensions = {
      ".f",   ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95",
      ".f03", ".f08", ".f18", ".cuf", ".inc", ".fi"};
  std::string Extension = Path.extension();
  llvm::transform(Extension, Extension.begin(), llvm::toLower);
  return llvm::is_contained(Extensions, Extension);
}

static bool isRegularSourceFile(const fs::path &Path) {
  std::error_code Ignored;
  // A system call would truncate the path at a NUL.
  return Path.native().find('\0') == std::string::npos &&
         fs::is_regular_file(Path, Ignored);
}

static bool haveEqualContents(const fs::path &LHS, const fs::path &RHS) {
  if (!isRegularSourceFile(LHS) || !isRegularSourceFile(RHS))
    return false;
  using Iterator = std::istreambuf_iterator<char>;
  std::ifstream Left(LHS);
  std::ifstream Right(RHS);
  return std::equal(Iterator(Left), Iterator(), Iterator(Right), Iterator());
}

static fs::path getFullPath(const fs::path &Path) {
  std::error_code Error;
  const fs::path Absolute = fs::absolute(Path, Error);
  fs::path Resolved = fs::weakly_canonical(Absolute, Error);
  return Error ? Absolute.lexically_normal() : Resolved;
}

/// Returns \p Path relative to \p Root, or an empty string if it is outside.
static std::string getPathInDirectory(const fs::path &Root,
                                      const fs::path &Path) {
  const fs::path Relative = Path.lexically_relative(Root);
  return Relative.empty() || *Relative.begin() == ".." ? "" : Relative.string();
}

static std::string getRepositoryRelativePath(const fs::path &Path) {
  std::error_code Ignored;
  for (fs::path Root = Path; Root.has_relative_path();)
    if (Root = Root.parent_path(); fs::exists(Root / ".git", Ignored))
      return getPathInDirectory(Root, Path);
  return {};
}

/// Returns \p Path relative to its deepest common ancestor with any of
/// \p Directories.
static std::string
getPathFromCommonAncestor(const std::vector<fs::path> &Directories,
                          const fs::path &Path) {
  for (fs::path Root = Path.parent_path(); Root.has_relative_path();
       Root = Root.parent_path())
    for (const fs::path &Directory : Directories)
      if (!getPathInDirectory(Root, Directory).empty())
        return getPathInDirectory(Root, Path);
  return Path.filename();
}

/// Returns `a/b/c.f90`, `b/c.f90` and `c.f90` for `/a/b/c.f90`.
static std::vector<std::string> getPathSuffixes(const std::string &Path) {
  std::vector<std::string> Suffixes;
  for (size_t Slash = Path.find('/'); Slash != std::string::npos;
       Slash = Path.find('/', Slash + 1))
    Suffixes.push_back(Path.substr(Slash + 1));
  return Suffixes;
}

/// Returns the file with the longest suffix of \p OldPath that exists below one
/// of \p Directories or their ancestors.
static std::optional<fs::path>
findMovedFile(const fs::path &OldPath,
              const std::vector<fs::path> &Directories) {
  for (const std::string &Suffix : getPathSuffixes(OldPath))
    for (const fs::path &Directory : Directories)
      for (fs::path Root = getFullPath(Directory); Root.has_relative_path();
           Root = Root.parent_path())
        if (isRegularSourceFile(Root / Suffix))
          return Root / Suffix;
  return std::nullopt;
}

SourceFiles::FileInfo &SourceFiles::locateFile(const Diagnostic &D,
                                               const std::string &Path) {
  const fs::path DumpDirectory = fs::path(D.File).parent_path();
  const auto [It, IsNew] =
      Files.try_emplace(D.Directory + '\n' + DumpDirectory.string() + '\n' +
                        D.SourceUnit + '\n' + Path);
  FileInfo &File = It->second;
  if (!IsNew)
    return File;

  // The driver may pass flang2 only the base name of the source.
  const fs::path Name =
      fs::path(D.SourceUnit).filename() == Path ? D.SourceUnit : Path;
  std::vector<fs::path> Candidates = {DumpDirectory / Name, Name};
  if (!D.Directory.empty()) {
    Candidates.insert(Candidates.begin(), D.Directory / Name);
    const fs::path OldPath = getFullPath(Candidates.front());
    // If its directory remains, the file was deleted and not moved.
    if (std::error_code Ignored; !fs::exists(OldPath.parent_path(), Ignored))
      if (const auto NewPath =
              findMovedFile(OldPath, {DumpDirectory / ".", "."})) {
        File.OriginalPath = OldPath;
        Candidates.front() = *NewPath;
      }
  }
  const auto Existing = llvm::find_if(Candidates, isRegularSourceFile);
  File.Exists = Existing != Candidates.end();
  File.FullPath = getFullPath(File.Exists ? *Existing : Candidates.front());
  File.RepositoryPath = getRepositoryRelativePath(File.FullPath);
  return File;
}

/// Parses `# 12 "file"` or `#line 12 "file"`. The file is optional.
static bool parseLineMarker(llvm::StringRef Line, uint32_t &LineNumber,
                            std::string &FileName) {
  if (!Line.consume_front("#"))
    return false;
  Line = trim(Line);
  Line.consume_front("line");
  const std::optional<uint32_t> Number = parseNumber<uint32_t>(takeWord(Line));
  if (!Number)
    return false;
  LineNumber = *Number;
  takeUntil(Line, '"');
  if (!Line.empty())
    FileName = fs::path(takeUntil(Line, '"')).filename();
  return true;
}

/// Numbers the lines of the file \p OwnName as the compiler does, following
/// line markers. Lines that a marker attributes to an included file are
/// omitted.
static auto indexSourceLines(llvm::StringRef Contents,
                             const std::string &OwnName) {
  std::vector<std::pair<uint32_t, uint32_t>> Lines;
  // A preprocessor starts its output with a marker for the original source.
  std::string MainName = OwnName;
  std::string CurrentName = OwnName;
  bool IsIncluded = false;
  uint32_t LineNumber = 1;
  llvm::StringRef Rest = Contents;
  for (Rest.consume_front(ByteOrderMark); !Rest.empty();) {
    const llvm::StringRef Line = takeUntil(Rest, '\n');
    if (parseLineMarker(Line, LineNumber, CurrentName)) {
      if (Lines.empty() && MainName == OwnName)
        MainName = CurrentName;
      IsIncluded = CurrentName != MainName && CurrentName != OwnName;
      continue;
    }
    if (!IsIncluded && !trimEnd(Line).empty())
      Lines.emplace_back(LineNumber, Line.data() - Contents.data());
    ++LineNumber;
  }
  if (!std::is_sorted(Lines.begin(), Lines.end()))
    llvm::sort(Lines);
  return Lines;
}

std::optional<std::string> SourceFiles::getSourceLine(const Diagnostic &D) {
  constexpr size_t MaxBytes = size_t{1} << 27;
  const FileInfo &File = locateFile(D, D.Location.SourceFile);
  if (!File.Exists || !hasFortranExtension(File.FullPath))
    return std::nullopt;
  if (LineCache.count(File.FullPath) == 0) {
    // Keep at least two files, so that a source and its INCLUDE file both fit.
    if (CachedBytes > MaxBytes / 4 && LineCache.size() > 1) {
      LineCache.clear();
      CachedBytes = 0;
    }
    auto &[Contents, Lines] = LineCache[File.FullPath];
    Contents = readRegularFile(File.FullPath, MaxBytes).value_or("");
    Lines = indexSourceLines(Contents, fs::path(File.FullPath).filename());
    CachedBytes += Contents.size();
  }
  const auto &[Contents, Lines] = LineCache[File.FullPath];
  // If markers give several lines one number, the last of them applies.
  const auto Number = static_cast<uint32_t>(D.Location.SourceLine);
  const auto It = llvm::upper_bound(Lines, std::pair(Number, UINT32_MAX));
  if (It == Lines.begin() || It[-1].first != Number)
    return std::nullopt;
  llvm::StringRef Rest = llvm::StringRef(Contents).drop_front(It[-1].second);
  return std::string(
      trimEnd(takeUntil(Rest, '\n')).substr(0, MaxDisplayedText + 1));
}

std::string SourceFiles::getPathInRepository(const Diagnostic &D,
                                             const std::string &Path) {
  const FileInfo &File = locateFile(D, Path);
  if (!File.RepositoryPath.empty())
    return File.RepositoryPath;
  const std::string Relative =
      getPathInDirectory(getFullPath("."), File.FullPath);
  return Relative.empty() ? File.FullPath : Relative;
}

void SourceFiles::addBaselineNames(const std::string &Path,
                                   std::vector<std::string> &Names) const {
  if (const std::string Name = getRepositoryRelativePath(Path); !Name.empty())
    return Names.push_back(escapeText(Name));

  const fs::path BaselineDirectory = getFullPath(BaselinePath).parent_path();
  std::vector<fs::path> Directories = {BaselineDirectory, getFullPath(".")};
  for (const std::string &Directory : InputDirectories)
    Directories.push_back(getFullPath(Directory));
  Names.push_back(escapeText(getPathFromCommonAncestor(Directories, Path)));

  // The root is unknown, so any suffix matches unless it names another file
  // relative to the baseline. A copy in another checkout is the same file.
  const bool IsOutside = getPathInDirectory(BaselineDirectory, Path).empty();
  for (const std::string &Suffix : getPathSuffixes(Path)) {
    const fs::path Other = BaselineDirectory / Suffix;
    if (std::error_code Ignored; !fs::exists(Other, Ignored) ||
                                 getFullPath(Other) == Path ||
                                 (IsOutside && haveEqualContents(Other, Path)))
      Names.push_back(escapeText(Suffix));
  }
}

const std::vector<std::string> &
SourceFiles::getBaselineNames(const Diagnostic &D) {
  // The final dump (-q 11 16) does not name its source, but is named after it.
  FileInfo &File =
      locateFile(D, D.SourceUnit.empty() ? fs::path(D.File).filename().string()
                                         : D.SourceUnit);
  if (File.BaselineNames.empty()) {
    addBaselineNames(File.FullPath, File.BaselineNames);
    if (!File.OriginalPath.empty())
      addBaselineNames(File.OriginalPath, File.BaselineNames);
  }
  return File.BaselineNames;
}

} // namespace ili

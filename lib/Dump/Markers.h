// The marker lines that delimit the routines of a dump and their sections.
#ifndef ILI_LIB_DUMP_MARKERS_H
#define ILI_LIB_DUMP_MARKERS_H

#include "Support/StringUtils.h"
#include "ili/Dump/Reader.h"

#include <array>

namespace ili {

constexpr std::string_view ExpanderHeader = "***** BIHs for Function \"";
constexpr std::string_view FinalHeader = "--- ROUTINE ";
constexpr std::string_view SnapshotStart = "***** ILI Snapshot, version ";
constexpr std::string_view SnapshotEnd = "***** End of ILI Snapshot *****";
constexpr std::string_view OpcodesHeader = "***** ILI Opcodes, version ";
constexpr std::string_view FileTableHeader = "*****   FIH Table   *****";
constexpr std::string_view AreaHeader = "***** ILI Area Dump *****";
constexpr std::string_view SchedulerLine = "F90 SCHEDULER begins";
constexpr std::string_view AssemblerLine = "F90 ASSEMBLER begins";
constexpr std::string_view CompileHeader = "***** ILI Compile, version ";
constexpr std::string_view CompileProperty = "***** ILI Compile ";
constexpr std::string_view CompileFooter = "***** End of ILI Compile: ";
constexpr unsigned SnapshotVersion = 3;

/// Each version only adds lines, so one reader handles them all.
inline bool isKnownVersion(std::string_view Word) {
  const unsigned Version = parseNumber<unsigned>(Word).value_or(0);
  return Version >= 1 && Version <= SnapshotVersion;
}

inline constexpr std::array<std::string_view,
                            static_cast<size_t>(StatementFlag::Count)>
    StatementFlagWords = {
#define ILI_STATEMENT_FLAG(Name, Word) Word,
#include "ili/IR/Flags.def"
};

inline constexpr std::array<std::string_view,
                            static_cast<size_t>(BlockFlag::Count)>
    BlockFlagWords = {
#define ILI_BLOCK_FLAG(Name, Word) Word,
#include "ili/IR/Flags.def"
};

enum class Marker : uint8_t {
  None,
  ExpanderRoutine,
  FinalRoutine,
  SnapshotRoutine,
  FileTable,
  Area,
  /// A line that follows a complete node area.
  AfterArea,
  /// Any other `F90 ... begins` line, and the plugin's lines about a compile.
  Phase,
  KeyValueDump
};

inline bool startsRoutine(Marker Kind) {
  return Kind == Marker::ExpanderRoutine || Kind == Marker::FinalRoutine ||
         Kind == Marker::SnapshotRoutine;
}
inline bool endsRoutine(Marker Kind) {
  return Kind == Marker::AfterArea || Kind == Marker::Phase;
}

inline std::optional<CompileEvent::EventKind>
getCompileEvent(llvm::StringRef PhaseLine) {
  if (PhaseLine.consume_front(CompileHeader))
    return CompileEvent::Start;
  if (PhaseLine.consume_front(CompileProperty))
    return CompileEvent::Property;
  if (PhaseLine.consume_front(CompileFooter))
    return CompileEvent::End;
  if (PhaseLine == "F90 STBFILE INPUT begins")
    return CompileEvent::SymbolTable;
  if (PhaseLine == "F90 ILM INPUT begins")
    return CompileEvent::Unit;
  if (PhaseLine == "F90 EXPANDER begins")
    return CompileEvent::Expansion;
  return std::nullopt;
}

/// \p Line must be trimmed.
inline Marker getMarker(llvm::StringRef Line) {
  if (Line.empty() || (Line[0] != '*' && Line[0] != '-' && Line[0] != 'F'))
    return Marker::None;
  if (std::string_view(Line) == SchedulerLine ||
      std::string_view(Line) == AssemblerLine ||
      std::string_view(Line) == SnapshotEnd ||
      Line.consume_front("***** ILI Hash Table") ||
      Line.consume_front("***** After remove gsmove"))
    return Marker::AfterArea;
  if (Line.consume_front("F90 "))
    return endsWith(Line, " begins") ? Marker::Phase : Marker::None;
  if (Line.consume_front(CompileHeader) ||
      Line.consume_front(CompileProperty) || Line.consume_front(CompileFooter))
    return Marker::Phase;
  if (Line.consume_front(AreaHeader))
    return Marker::Area;
  if (Line.consume_front(ExpanderHeader))
    return Marker::ExpanderRoutine;
  if (Line.consume_front(FinalHeader))
    return Marker::FinalRoutine;
  if (Line.consume_front(SnapshotStart))
    return Marker::SnapshotRoutine;
  if (Line.consume_front("********** BLOCK INFORMATION HEADER"))
    return Marker::KeyValueDump;
  return Line.consume_front("*****") && trim(Line).substr(0, 9) == "FIH Table"
             ? Marker::FileTable
             : Marker::None;
}

} // namespace ili

#endif

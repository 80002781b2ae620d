// The functions of Flang's runtime, libpgmath and libomp. The table is in
// RuntimeFunctions.def.
#ifndef ILI_TARGET_RUNTIMEFUNCTIONS_H
#define ILI_TARGET_RUNTIMEFUNCTIONS_H

#include "Target/RuntimeEffects.h"

namespace ili {

enum class RuntimeLibrary : uint8_t {
  /// libomp.
  OpenMP,
  /// The `_mp_` functions of Flang's runtime.
  Threads,
  /// The rest of Flang's runtime.
  Fortran,
  /// libpgmath.
  Math
};

enum class RuntimeRole : uint8_t {
  None,
  BeginRegion,
  /// Only a thread to which it returns non-zero enters the region.
  BeginGuardedRegion,
  EndRegion,
  /// These start a statically scheduled loop, for the threads of a team or for
  /// the threads of all teams.
  StaticInit,
  DistributeInit,
  /// These start a dynamically scheduled loop, fetch its next chunk, and end an
  /// ordered iteration.
  DispatchInit,
  DispatchNext,
  DispatchFini,
  /// Returns a block whose size in bytes is its first argument.
  Allocate,
  /// Returns a task. Arguments 3 and 4, counted from 0, are the sizes of the
  /// task and of the block that its first word points to.
  AllocateTask,
  /// Takes the address and length of the destination, then of the source.
  StringCopy,
  /// Takes a source count, then the address and length of the destination and
  /// of each source.
  StringConcatenation,
  /// Takes the addresses of two strings, then their lengths.
  StringSearch,
  TakesStaticLink,
  /// Returns the calling thread's copy of the variable in argument 2, counted
  /// from 0.
  ThreadPrivateLookup,
  /// Implements PRESENT.
  Present,
  /// Writes its first argument, an item of an output list that is passed by
  /// value.
  WritesItem,
  /// Its 64-bit integer parameters are sizes or counts.
  TakesSizes,
  /// Returns a length, a size or a position, which is never negative.
  ReturnsLength,
  /// Returns an array bound, which may be negative.
  ReturnsBound
};

/// The construct that a pair of calls begins and ends.
enum class OpenMpRegion : uint8_t {
  None,
  Critical,
  Ordered,
  TaskGroup,
  SerializedParallel,
  UndeferredTask,
  StaticLoop,
  Single,
  Master,
  Lock,
  ReductionLock,
  Count
};

/// The strings are arrays, because pointers would each need a relocation when
/// the compiler starts.
struct RuntimeFunction {
  char Name[34];      // NOLINT(modernize-avoid-c-arrays)
  char Signature[60]; // NOLINT(modernize-avoid-c-arrays)
  RuntimeLibrary Library;
  RuntimeRole Role;
  OpenMpRegion Region;
  RuntimeEffects Effects;

  DataType getResultType() const { return decodeType(Signature[0]); }
  /// Returns one letter for each parameter, and a final '.' if it is variadic.
  const char *getParameterCodes() const { return Signature + 2; }
  /// Returns the type that a letter of a signature stands for.
  static DataType decodeType(char Code);
};

/// Returns null if \p Name is not in the table.
const RuntimeFunction *findRuntimeFunction(std::string_view Name);
/// Returns null unless \p Call is a direct call of a function in the table.
const RuntimeFunction *findRuntimeCallee(const Node &Call);
inline RuntimeRole getRuntimeRole(const Node &Call) {
  const RuntimeFunction *Function = findRuntimeCallee(Call);
  return Function != nullptr ? Function->Role : RuntimeRole::None;
}
/// Returns the function that ends \p Region, which must not be None.
const RuntimeFunction &getRegionEnd(OpenMpRegion Region);

} // namespace ili

#endif

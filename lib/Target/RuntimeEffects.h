// What the functions of Flang's runtime do to the memory that their arguments
// point to. The table is in RuntimeFunctions.def.
#ifndef ILI_TARGET_RUNTIMEEFFECTS_H
#define ILI_TARGET_RUNTIMEEFFECTS_H

#include "ili/IR/Node.h"

#include <algorithm>

namespace ili {

/// The descriptor fields that the table distinguishes.
enum class DescriptorField : uint8_t {
  Tag,
  Rank,
  ElementLength,
  Type,
  FirstLowerBound,
  FirstExtent,
  Count
};

struct FieldLayout {
  const char *Name;
  int64_t Offset;
  int64_t Bytes;
};

/// Returns the layout of \p Field in a descriptor whose integers have
/// \p WordBytes bytes.
FieldLayout getFieldLayout(DescriptorField Field, unsigned WordBytes);

struct ArgumentEffect {
  enum EffectKind : uint8_t {
    /// The function may write through the pointer, and may retain it.
    Unknown,
    /// A value, or a pointer that may be null, which the function may read.
    MayRead,
    /// A value on which the function's control flow or addressing depends.
    Value,
    /// Value, and the size in bytes of the block that the function allocates.
    BlockSize,
    /// Value, and the size of the block that the first word of that one points
    /// to.
    InnerBlockSize,
    /// A pointer to a scalar, which the function always reads.
    Input,
    /// A pointer that may be null. The function may write the memory from there
    /// to the end of the object.
    Output,
    /// An Output. If it is not null, the function tolerates a null Free.
    Status,
    /// See ReadFields and WrittenFields.
    Descriptor,
    /// The function stores a pointer to an uninitialised block there.
    Allocate,
    /// The same for a zero-filled block.
    AllocateZeroed,
    /// A pointer to a block, which the function frees.
    Free,
    /// A Free. If it is null, the function returns at once.
    FreeUnlessNull,
    /// A pointer that may be null, in which case the function returns
    /// RuntimeEffects::getResultForNull() at once.
    NullTested
  };

  EffectKind Kind = Unknown;
  /// Masks of DescriptorField: what it always reads, and what it may write.
  uint8_t ReadFields = 0;
  uint8_t WrittenFields = 0;
  /// For MayRead and Output: the pointer is to the elements of an object, so it
  /// must not be null.
  bool RequiresObject = false;
};

struct RuntimeEffects {
  enum ResultKind : uint8_t {
    Other,
    NoReturn,
    /// A pointer to a new uninitialised block.
    NewBlock,
    /// A pointer to a new block that the function initialises.
    NewInitialisedBlock,
    /// A pointer to a new block that lives until the end of its scope.
    AutomaticArray,
    /// A pointer to a new block that is added to the list in the second
    /// argument, which a later call frees as a whole.
    StringTemporary,
    /// These give the result when a NullTested argument is null.
    ZeroForNull,
    MinusOneForNull
  };

  ResultKind Result;
  /// 0 if the effects are unknown.
  uint8_t ArgumentCount;
  std::array<ArgumentEffect, 10> Arguments;

  /// The last effect in the table applies to all further arguments.
  ArgumentEffect getArgument(size_t Index) const {
    return Arguments[std::min<size_t>(Index, ArgumentCount - 1)];
  }
  int64_t getResultForNull() const {
    return Result == MinusOneForNull ? -1 : 0;
  }
  bool returnsBlock() const {
    return Result >= NewBlock && Result <= StringTemporary;
  }
};

struct CalleeEffects {
  /// Null for an unknown callee, which may write anything that it is given and
  /// reads nothing for certain.
  const RuntimeEffects *Effects = nullptr;
  /// The size of an integer in the callee's descriptors.
  unsigned WordBytes = 0;
};

CalleeEffects findRuntimeEffects(std::string_view Name);
/// The result has no effects unless \p Call is a direct call of a function in
/// the table that the program does not declare itself.
CalleeEffects findRuntimeEffects(const Node &Call);

} // namespace ili

#endif

// The interface to the symbol, nme and dtype tables that node operands index.
// flang2 includes this header, so it is C++11 and needs no other package.
#ifndef ILI_IR_SYMBOLS_H
#define ILI_IR_SYMBOLS_H

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ili {

/// A non-owning string reference; C++11 has no std::string_view.
struct Text {
  const char *Data;
  size_t Size;
};

enum class TypeClass : uint8_t {
  Unknown,
  Void,
  /// Includes LOGICAL.
  Integer,
  Real,
  Complex,
  Pointer,
  /// A CHARACTER, array or derived type.
  Aggregate
};

struct DataType {
  TypeClass Class;
  /// Zero for Unknown, Void and Aggregate.
  uint8_t Bytes;
};

enum class SymbolKind : uint8_t {
  Unknown,
  Label,
  Constant,
  Variable,
  Procedure,
  JumpTable,
  /// A type, member or PARAMETER, which no node may reference.
  Other
};

struct Declaration {
  SymbolKind Kind;
  /// Set only for a constant.
  DataType Type;
};

/// The value of an ACON.
struct AddressConstant {
  enum AddressKind : uint8_t { Unknown, Absolute, Literal, Symbol };
  AddressKind Kind;
  /// The literal or symbol; 0 for an absolute address.
  int32_t Base;
  int64_t Offset;
};

/// The little-endian representation of a constant. A stock dump rounds reals,
/// so only its integers are known.
struct ConstantBits {
  bool IsKnown;
  uint64_t Words[4]; // NOLINT(modernize-avoid-c-arrays): C++11 aggregate
};

/// The storage of a symbol, relative to the current routine.
enum class StorageClass : uint8_t {
  Unknown,
  /// The compiler assigned no storage class.
  None,
  /// On the stack, and uninitialised on entry. Includes OpenMP privates.
  Local,
  /// A dummy argument of this routine.
  Dummy,
  /// A dummy argument of another routine, or of an interface.
  ForeignDummy,
  /// A SAVE, COMMON or module variable, or a procedure.
  Static,
  /// The target of a pointer.
  Based
};

struct Variable {
  StorageClass Storage;
  /// flang1 or flang2 created it; see Attribute::FromIlm.
  bool IsCompilerGenerated;
  /// It shares storage with another variable, as by EQUIVALENCE.
  bool IsOverlaid;
  /// Its type is not an Aggregate.
  bool IsScalar;
  /// If this symbol holds the address of a dummy argument, that argument.
  int32_t PointsTo;
  /// Zero if the size is not a constant.
  int64_t Bytes;
};

/// The bits of VariableAttributes::Flags.
struct Attribute {
  enum : uint32_t {
    // The Fortran attributes.
    Volatile = 1U << 0,
    Optional = 1U << 1,
    Pointer = 1U << 2,
    Allocatable = 1U << 3,
    Target = 1U << 4,
    Value = 1U << 5,
    IntentIn = 1U << 6,
    Polymorphic = 1U << 7,
    Array = 1U << 8,
    /// The result variable of a function or of one of its entries.
    Result = 1U << 9,
    /// An array, pointer, type or procedure descriptor.
    Descriptor = 1U << 10,
    /// It is in the ILM's symbol table, so flang2 did not create it.
    FromIlm = 1U << 11,
    /// It belongs to the host of the current internal procedure.
    HostAssociated = 1U << 12,
    /// An internal procedure references it.
    Captured = 1U << 13,
    /// It is private to an OpenMP construct.
    Private = 1U << 14,
    /// It is stored in an OpenMP task's allocation.
    TaskPrivate = 1U << 15,
    /// An OpenMP region references it through the shared block.
    Shared = 1U << 16,
    ThreadPrivate = 1U << 17,
    /// In a host, the table of the addresses of its captured variables. In any
    /// other routine, the pointer to that table.
    StaticLink = 1U << 18,
    /// In an outlined region, the pointer to the table of the addresses of its
    /// shared variables.
    SharedBlock = 1U << 19,
    AssumedShape = 1U << 20,
    Procedure = 1U << 21,
    /// It has a static initialiser.
    Initialized = 1U << 22,
    /// It, or each of its elements, has a derived type.
    DerivedType = 1U << 23
  };
};

/// A POINTER or ALLOCATABLE variable `x` is three symbols: `x`, which has the
/// attributes and Based storage; its pointer `x$p`; and its descriptor `x$sd`.
struct VariableAttributes {
  /// A mask of Attribute bits.
  uint32_t Flags;
  /// The symbols that hold the variable's descriptor, its address and its
  /// character length; or 0. Symbols::getOwner() is the inverse.
  int32_t Descriptor;
  int32_t Pointer;
  int32_t Length;
  /// For a private, an overlaid variable or a member of a COMMON block or
  /// module: the offset that the bridge adds to each ACON of the variable.
  int64_t Offset;
  /// For an OPTIONAL dummy argument: its position, from 1; or 0.
  uint32_t ArgumentNumber;

  bool hasAny(uint32_t Mask) const { return (Flags & Mask) != 0; }
};

/// The location of the object that an nme denotes.
struct MemoryLocation {
  /// The variable that contains it; 0 if it is reached through a pointer.
  int32_t BaseSymbol;
  bool HasOffset;
  /// From the start of the variable, or of the pointer's target.
  int64_t Offset;
  /// Zero if the size is not a constant.
  int64_t Bytes;
};

/// The structure of an nme, which is a path from a variable through members,
/// subscripts and indirections.
struct NamePath {
  /// The variable at which the path starts, or 0.
  int32_t Root;
  uint8_t IndirectionCount;
  bool HasMember;
  bool HasSubscript;
  /// The variable, or a member on the path, is a descriptor.
  bool HasDescriptor;
};

/// How the current routine relates to the others of its compile.
struct RoutineScope {
  /// It has internal procedures, or regions have been outlined from it.
  bool HasNested;
  bool IsMainProgram;
  /// It is the outlined body of an OpenMP region or task.
  bool IsOutlined;
  /// Its argument is an OpenMP task, which points to the shared block.
  bool IsTask;
  /// For an internal procedure or a region outlined from one: the name of the
  /// host. Otherwise empty.
  Text HostName;
  /// Has each of Attribute::Volatile, Optional, Private and ThreadPrivate that
  /// some variable has, so that most routines need no search for them.
  uint32_t UsedAttributes;
};

/// What a procedure expects as an argument.
enum class ParameterKind : uint8_t {
  /// Also a length, a VALUE argument or a procedure.
  Unknown,
  /// The address of the data.
  Data,
  /// The address of the pointer of a POINTER or ALLOCATABLE variable.
  Pointer,
  /// The address of a descriptor. flang1 may order the descriptors of a routine
  /// differently in the symbol file, so it may be that of another argument.
  ArrayDescriptor
};

/// The interface of a procedure.
struct Callee {
  /// It is an internal procedure, which takes a static link.
  bool IsInternal;
  /// It is a BIND(C) function whose derived-type result is a hidden argument.
  bool HasHiddenResult;
  /// The program declares it, and may call it with other arguments.
  bool IsUserCode;
  bool HasPrototype;
  /// Without a prototype, the type that the bridge takes from the symbol.
  DataType Result;
  uint16_t ParameterCount;
  /// With Fact::Attributes: it has an explicit interface, against which flang1
  /// has checked the actual arguments.
  bool HasInterface;
};

/// Each function accepts any index, and returns an empty result for one that is
/// out of range. A returned Text is valid until the next call.
class Symbols {
public:
  /// Returns a symbol's name or a constant's value, as a dump prints it.
  virtual Text getSymbolText(int32_t Symbol) const = 0;
  /// Returns `base,offset` for the operand of an ACON.
  virtual Text getAddressText(int32_t Symbol) const = 0;
  /// Returns an nme as a dump prints it.
  virtual Text getNameText(int32_t Name) const = 0;
  /// Like getNameText(), but may be empty unless \p Name is a whole variable.
  virtual Text getVariableText(int32_t Name) const = 0;
  /// Decodes the operand of an ACON.
  virtual AddressConstant getAddressConstant(int32_t Symbol) const = 0;
  virtual ConstantBits getConstantBits(int32_t Symbol) const = 0;
  /// Returns the input's spelling of an opcode that the table lacks.
  virtual Text getUnknownOpcodeText(uint32_t Opcode) const = 0;
  virtual Text getFilePath(int32_t File) const = 0;

  // These require Fact::Declarations.
  virtual Declaration getDeclaration(int32_t Symbol) const = 0;
  virtual DataType getNameType(int32_t Name) const = 0;
  /// \p Symbol is a procedure, or the interface of an indirect call.
  virtual Callee getCallee(int32_t Symbol) const = 0;
  /// \p Index counts from 0. A parameter passed by reference is a Pointer.
  virtual DataType getParameterType(int32_t Symbol, uint32_t Index) const = 0;
  /// Appends the labels of a JMPM's \p Table to \p Labels, the default first.
  virtual void getCaseLabels(int32_t Table,
                             std::vector<int32_t> &Labels) const = 0;

  // These require Fact::Storage.
  virtual Variable getVariable(int32_t Symbol) const = 0;
  /// Without the fact, BaseSymbol is an id that is derived from the variable's
  /// name, as AddressConstant::Base is.
  virtual MemoryLocation getMemoryLocation(int32_t Name) const = 0;
  /// Appends the symbols of the routine's entry points to \p Entries.
  virtual void getEntries(std::vector<int32_t> &Entries) const = 0;

  // These require Fact::Attributes.
  virtual VariableAttributes getAttributes(int32_t Symbol) const = 0;
  /// Returns the variable whose descriptor, pointer or length \p Symbol is, or
  /// 0. The first call in each check may scan the symbol table.
  virtual int32_t getOwner(int32_t Symbol) const = 0;
  /// For a \p Procedure that is defined in the same compile, describes the
  /// parameter that getParameterType() does.
  virtual ParameterKind getParameterKind(int32_t Procedure,
                                         uint32_t Index) const = 0;
  /// Returns the name that identifies \p Procedure throughout its compile. A
  /// snapshot has only the name in the source.
  virtual Text getLinkName(int32_t Procedure) const {
    return getSymbolText(Procedure);
  }
  virtual RoutineScope getRoutineScope() const = 0;
  /// Without the fact, Root and HasDescriptor are not set.
  virtual NamePath getNamePath(int32_t Name) const = 0;

  // These also require Fact::Attributes. A signature is one line that contains
  // no symbol or dtype number, and so can be compared between compilers. It is
  // empty if it is unknown.
  /// Describes what affects the code for \p Symbol: a variable's type,
  /// alignment and storage, a procedure's link name and result type, a
  /// literal's bytes, or a jump table's case values.
  virtual std::string getSymbolSignature(int32_t Symbol) const = 0;
  virtual std::string getTypeSignature(int32_t Type) const = 0;

  /// Requires Fact::EmittedNodes. Returns whether the expander added \p Node to
  /// a block, which may since have dropped it as unreachable.
  virtual bool wasEmitted(uint32_t Node) const = 0;

protected:
  Symbols() = default;
  Symbols(const Symbols &) = default;
  Symbols &operator=(const Symbols &) = default;
  ~Symbols() = default;
};

} // namespace ili

#endif

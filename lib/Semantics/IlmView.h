// Read-only access to the ILMs that the expander is translating, and to the
// symbols and types that they refer to.
#ifndef ILI_LIB_SEMANTICS_ILMVIEW_H
#define ILI_LIB_SEMANTICS_ILMVIEW_H

#include <boost/container/small_vector.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ili {

/// The index of an ILM's opcode in the array of ILM words. Its operands follow.
using IlmId = int32_t;

struct IlmOpcodeInfo {
  const char *Name;
  uint8_t OperandCount;
  /// Bit N - 1 is set if operand N is an IlmId. Only three operands are listed.
  uint8_t LinkMask;
  /// A table expands the ILM, instead of dedicated code.
  bool HasTemplate;
};

/// Where generated code finds one parameter of an array's layout.
struct LayoutParameter {
  /// A constant or a variable that holds it, or 0.
  int32_t Symbol;
  /// The 1-based index of the descriptor element that holds it.
  int32_t DescriptorIndex;
};

struct ArrayLayout {
  /// The symbol of the array's descriptor, or 0 if it has none.
  int32_t Descriptor;
  /// Without a descriptor: the sum of each lower bound times its multiplier.
  /// With one: 1 minus that sum.
  LayoutParameter BaseOffset;
  /// The index of the descriptor element that holds the element size.
  int32_t ElementSizeIndex;
  /// The declared element size in bytes, or nullopt if it is not constant.
  std::optional<int64_t> ElementSize;
  /// For each dimension, the distance between elements, in elements.
  boost::container::small_vector<LayoutParameter, 7> Multipliers;
};

/// The location that an nme denotes: a whole variable, or the element of an
/// array at a constant subscript. Symbol is 0 for any other location.
struct NamedLocation {
  int32_t Symbol;
  std::optional<int64_t> Subscript;
};

struct SwitchTable {
  struct Case {
    int32_t Key;
    int32_t Label;
  };
  std::vector<Case> Cases;
  int32_t DefaultLabel;
};

class IlmView {
public:
  // The checker reads these arrays directly, because it does so several times
  // for every ILM. The host must update them when they move.
  const int32_t *Words = nullptr;
  /// Results[Id * ResultStride] is the node that the expander made for ILM Id.
  const int32_t *Results = nullptr;
  uint32_t ResultStride = 1;
  /// Symbols from this one on were created during the current expansion.
  int32_t FirstNewSymbol = INT32_MAX;

  /// String lengths are 64-bit integers.
  bool HasWideLengths = true;
  /// Element offsets are 64-bit integers, and descriptors have no strides.
  bool HasStandardSubscripts = true;
  /// Every DO loop runs at least once (`-onetrip`).
  bool HasOneTripLoops = false;

  int32_t getOpcode(IlmId Id) const { return Words[Id]; }
  /// \p Number counts from 1.
  int32_t getOperand(IlmId Id, int Number) const { return Words[Id + Number]; }
  int32_t getResult(IlmId Id) const {
    return Results[static_cast<size_t>(Id) * ResultStride];
  }

  virtual IlmOpcodeInfo getOpcodeInfo(int32_t Opcode) const = 0;
  /// For a string: returns the node for its length.
  virtual int32_t getLength(IlmId) const = 0;
  /// For a string: returns the node for an upper bound of its length, or 0.
  virtual int32_t getMaxLength(IlmId) const = 0;

  /// Returns nullopt unless \p Symbol is a member of a derived type.
  virtual std::optional<int64_t> getMemberOffset(int32_t Symbol) const = 0;
  /// Returns nullopt unless \p Symbol is a default-kind character constant.
  virtual std::optional<std::string_view>
  getStringLiteral(int32_t Symbol) const = 0;
  virtual bool isInteger8(int32_t Symbol) const = 0;
  /// Returns nullopt if the length of an element is assumed or deferred.
  virtual std::optional<ArrayLayout> getArrayLayout(int32_t Type,
                                                    int Rank) const = 0;
  virtual NamedLocation getNamedLocation(int32_t Name) const = 0;
  virtual SwitchTable getSwitchTable(int32_t Index) const = 0;

protected:
  ~IlmView() = default;
};

} // namespace ili

#endif

#include "IR/NameDecoder.h"

#include "Support/Catch.h"
#include "ili/IR/SymbolStore.h"

namespace ili::test {
namespace {

/// The tables for:
///
///   type cell; integer(4) :: tag; complex(8) :: value; end type
///   type(cell) :: grid(3, 2)
///   type(cell), pointer :: current
struct MockNameTables {
  enum : int32_t { Int4 = 1, Complex16, Cell, CellArray };
  enum : int32_t { Grid = 1, Current, Tag, Value };

  /// Each of the symbols 0 to 6 is also the constant with that value.
  MockNameTables() {
    for (int32_t Number = 0; Number <= 6; ++Number)
      addConstant({TypeClass::Integer, 4}, {0, Number});
  }

  int32_t add(NameStep::StepKind Kind, int32_t Parent, int32_t Symbol,
              int64_t Constant = 0) {
    Steps.push_back({Kind, Parent, Symbol, Constant});
    return static_cast<int32_t>(Steps.size()) - 1;
  }

  NameStep getNameStep(uint32_t Name) const {
    return Name < Steps.size() ? Steps[Name] : NameStep{};
  }
  static NamedObject getNamedObject(const NameStep &Step) {
    constexpr std::array<NamedObject, 5> Objects = {
        {{},
         {CellArray, 0, false, true},
         {Cell, 0, true, false},
         {Int4, 0, false, true},
         {Complex16, 8, false, true}}};
    return Objects.at(Step.Symbol);
  }
  static bool isDescriptor(int32_t Symbol) { return Symbol == Tag; }
  static std::string getSymbolName(int32_t Symbol) {
    return std::array{"", "grid", "current", "tag", "value"}.at(Symbol);
  }
  static DataType getDataType(int32_t Type) {
    constexpr std::array<DataType, 5> Types = {{{},
                                                {TypeClass::Integer, 4},
                                                {TypeClass::Complex, 16},
                                                {TypeClass::Aggregate, 0},
                                                {TypeClass::Aggregate, 0}}};
    return Types.at(Type);
  }
  StoredConstant getConstant(uint32_t Symbol) const {
    return Symbol < Constants.size() ? Constants[Symbol] : StoredConstant{};
  }
  int32_t addConstant(DataType Type, std::array<int32_t, 4> Words) {
    Constants.push_back({Type, Words});
    return static_cast<int32_t>(Constants.size()) - 1;
  }
  static int64_t getElementBytes(int32_t Type) {
    return std::array{0, 4, 16, 24}.at(Type);
  }
  static int32_t getFirstMember(int32_t Type) { return Type == Cell ? Tag : 0; }
  MemberInfo getMember(int32_t Symbol) const {
    return Symbol == Tag ? MemberInfo{Int4, 0, Value}
                         : MemberInfo{Complex16, ValueOffset, 0};
  }
  static ArrayShape getArrayShape(int32_t Type) {
    return Type == CellArray ? ArrayShape{Cell, 2, 6, 4} : ArrayShape{};
  }
  static int32_t getStride(int32_t /*Type*/, int Dimension) {
    return Dimension == 0 ? 1 : 3;
  }

  std::vector<NameStep> Steps;
  std::vector<StoredConstant> Constants;
  int64_t ValueOffset = 8;
};

} // namespace

TEST_CASE("a constant decodes to its little-endian bits", "[names]") {
  MockNameTables Tables;
  const NameDecoder<const MockNameTables &> Decoder(Tables);
  using Bits = std::array<uint64_t, 2>;
  const auto Decode = [&](DataType Type, std::array<int32_t, 4> Words) {
    const ConstantBits Result =
        Decoder.getConstantBits(Tables.addConstant(Type, Words));
    REQUIRE(Result.IsKnown);
    return Bits{Result.Words[0], Result.Words[1]};
  };
  CHECK(Decode({TypeClass::Integer, 4}, {7, -2}) == Bits{~uint64_t{1}, 0});
  CHECK(Decode({TypeClass::Real, 4}, {7, -2}) == Bits{0xFFFFFFFE, 0});
  CHECK(Decode({TypeClass::Integer, 8}, {1, -2}) == Bits{0x1FFFFFFFE, 0});
  CHECK(Decode({TypeClass::Real, 16}, {1, 2, 3, 4}) ==
        Bits{0x300000004, 0x100000002});
  CHECK(Decode({TypeClass::Complex, 8}, {1, 2}) == Bits{0x200000001, 0});
  const int32_t Real = Tables.addConstant({TypeClass::Real, 8}, {1, 2});
  const int32_t Imaginary = Tables.addConstant({TypeClass::Real, 8}, {3, 4});
  CHECK(Decode({TypeClass::Complex, 16}, {Real, Imaginary}) ==
        Bits{0x100000002, 0x300000004});
  CHECK_FALSE(Decoder.getInteger(Real));
  CHECK_FALSE(Decoder
                  .getConstantBits(
                      Tables.addConstant({TypeClass::Complex, 16}, {Real, -1}))
                  .IsKnown);
}

TEST_CASE("a declared variable owns a descriptor that a temporary shares",
          "[names]") {
  // Symbols 1 to 3 have the descriptor 4, and symbol 1 also the pointer 5.
  struct Tables {
    static VariableAttributes getCompanions(int32_t Symbol) {
      return {0, Symbol <= 3 ? 4 : 0, Symbol == 1 ? 5 : 0, 0, 0, 0};
    }
    static bool isGenerated(int32_t Symbol) { return Symbol == 1; }
  };
  CHECK(NameDecoder<Tables>().findOwners(1, 6) ==
        std::vector<int32_t>{0, 0, 0, 0, 2, 1});
}

TEST_CASE("an nme decodes to its text, type and location", "[names]") {
  using Mock = MockNameTables;
  Mock Tables;
  const NameDecoder<const Mock &> Decoder(Tables);
  const auto Locate = [&](int32_t Name) {
    const MemoryLocation Location = Decoder.getLocation(Name);
    return std::array<int64_t, 3>{Location.BaseSymbol,
                                  Location.HasOffset ? Location.Offset : -1,
                                  Location.Bytes};
  };
  using Location = std::array<int64_t, 3>;
  const int32_t Grid = Tables.add(NameStep::Variable, 0, Mock::Grid);
  const int32_t Row = Tables.add(NameStep::Element, Grid, 0, 2);

  SECTION("constant subscripts, a member and a complex part") {
    const int32_t Element = Tables.add(NameStep::Element, Row, 0, 2);
    const int32_t Member = Tables.add(NameStep::Member, Element, Mock::Value);
    const int32_t Part = Tables.add(NameStep::ImaginaryPart, Member, 1);
    CHECK(Decoder.format(Part) == "grid[2][2]->value->imag");
    CHECK(Locate(Grid) == Location{Mock::Grid, 0, 144});
    // grid(2, 2) is the fifth element.
    CHECK(Locate(Element) == Location{Mock::Grid, 96, 24});
    CHECK(Locate(Member) == Location{Mock::Grid, 104, 16});
    CHECK(Locate(Part) == Location{Mock::Grid, 112, 8});
    CHECK(Decoder.getType(Member).Class == TypeClass::Complex);
    CHECK(Decoder.getType(Part).Class == TypeClass::Real);
    CHECK(Decoder.getType(Part).Bytes == 8);
  }
  SECTION("a missing or variable subscript gives no offset") {
    CHECK(Locate(Row)[1] == -1);
    CHECK(Locate(Tables.add(NameStep::Element, Row, 1))[1] == -1);
    CHECK(Locate(Tables.add(NameStep::Member, Grid, Mock::Value))[1] == -1);
  }
  SECTION("a pointee has an offset, and no base") {
    const int32_t Pointee = Tables.add(NameStep::Variable, 0, Mock::Current);
    CHECK(Locate(Tables.add(NameStep::Member, Pointee, Mock::Value)) ==
          Location{0, 8, 16});
  }
  SECTION("an indirection") {
    const int32_t Name =
        Tables.add(NameStep::Member,
                   Tables.add(NameStep::Indirection, Row, 0, 8), Mock::Tag);
    CHECK(Decoder.format(Name) == "*(grid[2]+8)->tag");
    CHECK(Locate(Name) == Location{0, -1, 0});
    const NamePath Path = Decoder.getPath(Name);
    CHECK(Path.Root == Mock::Grid);
    CHECK(Path.IndirectionCount == 1);
    CHECK((Path.HasMember && Path.HasSubscript && Path.HasDescriptor));
  }
  SECTION("a cycle and an index out of range") {
    CHECK(Locate(Tables.add(NameStep::Element, Row + 1, 0)) ==
          Location{0, -1, 0});
    CHECK(Decoder.format(-1).empty());
  }
  SECTION("a type's signature depends on its members") {
    CHECK(Decoder.formatType(Mock::Int4) == "int4");
    const std::string Signature = Decoder.formatType(Mock::CellArray);
    CHECK(Signature.substr(0, Signature.find('{')) == "aggregate24[2]:144");
    Tables.ValueOffset = 4;
    CHECK(Decoder.formatType(Mock::CellArray) != Signature);
  }
}

TEST_CASE("a parameter is classified by its attributes", "[names]") {
  SymbolStore Names;
  const auto Classify = [&](uint32_t Flags) {
    Names.Attributes[20] = {Flags | Attribute::FromIlm, 21, 0, 0, 0, 0};
    Names.Attributes[21].Flags = Attribute::FromIlm;
    Names.Variables[21].IsCompilerGenerated = true;
    Names.Owners[21] = 20;
    return std::pair(classifyParameter(Names, 20),
                     classifyParameter(Names, 21));
  };
  using Kind = ParameterKind;
  CHECK((Classify(Attribute::Pointer) ==
         std::pair(Kind::Pointer, Kind::Unknown)));
  CHECK((Classify(Attribute::AssumedShape) ==
         std::pair(Kind::Data, Kind::ArrayDescriptor)));
  CHECK(
      (Classify(Attribute::Value) == std::pair(Kind::Unknown, Kind::Unknown)));
}

} // namespace ili::test

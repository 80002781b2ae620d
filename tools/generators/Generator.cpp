#include "Generator.h"

#include <algorithm>
#include <map>
#include <random>
#include <sstream>

namespace ili {
namespace {

/// Expression templates. The first letter is the type class of the result. The
/// placeholders are:
///   %i %l %r %c  an operand of that class, with the kind of the result
///   %I %L %R %C  an operand of that class, with a random kind
///   %d           a divisor that the front end cannot fold to zero
///   %=           a copy of the previous operand
///   %k           the kind of the result
///   %b %s        a bit position; a signed shift count
///   %p %q        a small integer exponent; a real exponent
constexpr std::array Templates = {"i(%i + %i)",
                                  "i(%i - %i)",
                                  "i(%i * %i)",
                                  "i(%i / %d)",
                                  "i(%i / ior(%i, 1))",
                                  "i(-%i)",
                                  "i(%i + %i - %i)",
                                  "i(%i * %d / %=)",
                                  "i(%i - %=)",
                                  "i(%i - (%i + %i))",
                                  "imod(%i, %d)",
                                  "imodulo(%i, %d)",
                                  "iabs(%i)",
                                  "isign(%i, %i)",
                                  "idim(%i, %i)",
                                  "imin(%i, %i)",
                                  "imax(%i, %i)",
                                  "imax(max(%i, %i), %=)",
                                  "iiand(%i, %i)",
                                  "iior(%i, %i)",
                                  "iieor(%i, %i)",
                                  "inot(%i)",
                                  "iiand(not(%i), not(%i))",
                                  "iior(not(%i), %=)",
                                  "iieor(%i, not(%=))",
                                  "iior(iand(%i, %i), iand(%=, %i))",
                                  "iieor(iand(%i, %i), iand(%i, %=))",
                                  "iiand(ior(%i, %i), ior(%=, %i))",
                                  "iishft(%i, %s)",
                                  "iishft(%i, %I)",
                                  "ilshift(%i, %b)",
                                  "irshift(%i, %b)",
                                  "iibset(%i, %b)",
                                  "iibclr(%i, %b)",
                                  "iibits(%i, 1, %b)",
                                  "iint(leadz(%I), %k)",
                                  "iint(trailz(%I), %k)",
                                  "iint(popcnt(%I), %k)",
                                  "iint(poppar(%I), %k)",
                                  "i(ior(%i, 1) ** %p)",
                                  "i(%i ** 2_%k)",
                                  "i(2_%k ** %i)",
                                  "i(ior(%i, 1) ** %i)",
                                  "iint(%I, %k)",
                                  "iint(%R, %k)",
                                  "inint(%R, %k)",
                                  "ifloor(%R, %k)",
                                  "iceiling(%R, %k)",
                                  "imerge(%i, %i, %L)",
                                  "iint(loc(grid(%I, %I)) - loc(grid), %k)",

                                  "llogical(%I == %I, %k)",
                                  "llogical(%i /= %i, %k)",
                                  "llogical(%i < %i, %k)",
                                  "llogical(%i <= %i, %k)",
                                  "llogical(%I > %I, %k)",
                                  "llogical(%i >= %i, %k)",
                                  "llogical(%i >= %=, %k)",
                                  "llogical(%R == %R, %k)",
                                  "llogical(%r /= %r, %k)",
                                  "llogical(%R < %R, %k)",
                                  "llogical(%r <= %r, %k)",
                                  "llogical(%r > %r, %k)",
                                  "llogical(%R >= %R, %k)",
                                  "llogical(%r == %=, %k)",
                                  "llogical(%c == %c, %k)",
                                  "llogical(%C /= %C, %k)",
                                  "llogical(btest(%i, %b), %k)",
                                  "l(.not. %l)",
                                  "l(%l .and. %l)",
                                  "l(%l .or. %l)",
                                  "l(%l .eqv. %l)",
                                  "l(%l .neqv. %l)",
                                  "llogical(%L, %k)",
                                  "lmerge(%l, %l, %L)",

                                  "r(%r + %r)",
                                  "r(%r - %r)",
                                  "r(%r * %r)",
                                  "r(%r / %r)",
                                  "r(-%r)",
                                  "r(-(%r * %r))",
                                  "r(%r - (-%r))",
                                  "rabs(%r)",
                                  "rsqrt(abs(%r))",
                                  "rmin(%r, %r)",
                                  "rmax(%r, %r)",
                                  "rsign(%r, %r)",
                                  "rdim(%r, %r)",
                                  "rmod(%r, %r)",
                                  "raint(%r)",
                                  "ranint(%r)",
                                  "r(%r ** %p)",
                                  "r(%r ** %I)",
                                  "r(%r ** %q)",
                                  "r(%r ** %r)",
                                  "rreal(%I, %k)",
                                  "rreal(%R, %k)",
                                  "rreal(%C, %k)",
                                  "rreal(aimag(%C), %k)",
                                  "rreal(abs(%C), %k)",
                                  "rmerge(%r, %r, %L)",
                                  "rsin(%r)",
                                  "rcos(%r)",
                                  "rtan(%r)",
                                  "rasin(%r)",
                                  "racos(%r)",
                                  "ratan(%r)",
                                  "ratan2(%r, %r)",
                                  "rsinh(%r)",
                                  "rcosh(%r)",
                                  "rtanh(%r)",
                                  "rexp(%r)",
                                  "rlog(%r)",
                                  "rlog10(%r)",

                                  "c(%c + %c)",
                                  "c(%c - %c)",
                                  "c(%c * %c)",
                                  "c(-%c)",
                                  "c(%c * %r)",
                                  "c(%r + %c)",
                                  "cconjg(%c)",
                                  "ccmplx(%R, %R, %k)",
                                  "ccmplx(%R, kind=%k)",
                                  "ccmplx(%C, kind=%k)",
                                  "cmerge(%c, %c, %L)"};
// clang-format on

constexpr unsigned VariablesPerType = 3;
/// Longer subexpressions are not reused, which bounds the length of an
/// expression.
constexpr size_t MaxOperandLength = 300;

/// The evaluation order of arguments is unspecified, so at most one may consume
/// random numbers.
template <class... Parts> std::string concat(const Parts &...Values) {
  std::ostringstream Out;
  Out << std::showpoint;
  Out.precision(10);
  (Out << ... << Values);
  return Out.str();
}

std::vector<unsigned> getKinds(char Class, bool HasQuads) {
  if (Class == 'i' || Class == 'l')
    return {1, 2, 4, 8};
  if (Class == 'r' && HasQuads)
    return {4, 8, 16};
  return {4, 8};
}

std::string getVariableName(FortranType Type, char Suffix) {
  return concat(Type.Class, Type.Bytes, Suffix);
}
constexpr char ResultLetter = 'z';

class Generator {
public:
  explicit Generator(const GeneratorOptions &Options)
      : Options(Options), Random(Options.Seed) {}

  std::string generateRoutine(unsigned Number) {
    std::string Out = concat("subroutine e", Number, "\n");
    const std::map<char, const char *> Keywords = {
        {'i', "integer"}, {'l', "logical"}, {'r', "real"}, {'c', "complex"}};
    for (const ScalarVariable &V : getVariables(Options.HasQuads))
      Out += concat(Keywords.at(V.Type.Class), "(", V.Type.Bytes, ") ", V.Name,
                    "; common /", V.Name, "/ ", V.Name, "\n");
    Out += "integer(2) grid(-3:7, 2:9); common /grid/ grid\n";
    for (unsigned Index = 1; Index <= Options.StatementsPerRoutine; ++Index)
      Out += generateStatement(10 * Index);
    return Out + "end\n";
  }

private:
  // The distributions of <random> differ between libraries.
  uint64_t getRandomBelow(uint64_t Limit) { return Random() % Limit; }
  template <class Range> auto chooseFrom(const Range &Choices) {
    return Choices[getRandomBelow(Choices.size())];
  }
  FortranType chooseKind(char Class) {
    return {Class, chooseFrom(getKinds(Class, Options.HasQuads))};
  }

  std::string generateIntegerLiteral(unsigned Bytes) {
    const unsigned UnusedBits = 64 - 8 * Bytes;
    const uint64_t Power = uint64_t{1} << getRandomBelow(64 - UnusedBits);
    const uint64_t Small = getRandomBelow(4);
    const uint64_t Arbitrary = Random();
    const uint64_t Magnitude = chooseFrom(
        std::array{Small, Small, Arbitrary, Arbitrary % Power, Arbitrary % 20,
                   Arbitrary % 1000, Power, Power - 1, Arbitrary % Power});
    const int64_t Number =
        static_cast<int64_t>((getRandomBelow(3) == 0 ? -Magnitude : Magnitude)
                             << UnusedBits) >>
        UnusedBits;
    // The minimum integer cannot be written as a literal.
    if (Number == INT64_MIN >> UnusedBits)
      return concat("(", Number + 1, "_", Bytes, " - 1_", Bytes, ")");
    return concat("(", Number, "_", Bytes, ")");
  }

  std::string generateRealLiteral(unsigned Bytes) {
    const double Arbitrary = static_cast<double>(getRandomBelow(100000));
    const double Magnitude =
        chooseFrom(std::array{0.0, 1.0, 2.0, 0.5, 3.0, Arbitrary / 64,
                              Arbitrary / 1000, Arbitrary * 1e10});
    return concat(getRandomBelow(3) == 0 ? -Magnitude : Magnitude, "_", Bytes);
  }

  std::string generateLiteral(FortranType Type) {
    if (Type.Class == 'i')
      return generateIntegerLiteral(Type.Bytes);
    if (Type.Class == 'l')
      return concat(getRandomBelow(2) == 0 ? ".true._" : ".false._",
                    Type.Bytes);
    const std::string First = generateRealLiteral(Type.Bytes);
    return Type.Class == 'r'
               ? concat("(", First, ")")
               : concat("(", First, ", ", generateRealLiteral(Type.Bytes), ")");
  }

  /// Returns a constant expression that flang2 folds but the front end does
  /// not.
  std::string generateFoldableConstant(FortranType Type) {
    const unsigned Bytes = std::min(Type.Bytes, 8U);
    std::string Number = concat("(ieor(i", Bytes, "a, i", Bytes, "a) + ",
                                generateIntegerLiteral(Bytes), ")");
    if (Type.Class == 'i')
      return Number;
    if (Type.Class == 'l')
      return concat("logical(", Number, " > 0, ", Bytes, ")");
    if (Type.Class == 'r')
      return concat("(real(", Number, ", ", Type.Bytes, ") / 8)");
    return concat("cmplx(", Number, ", ", generateRealLiteral(Bytes), ", ",
                  Bytes, ")");
  }

  std::string generateOperand(FortranType Type, bool MayBeLiteral) {
    const std::vector<std::string> &Candidates =
        Subexpressions[getVariableName(Type, ResultLetter)];
    const uint64_t Choice = getRandomBelow(20);
    if (Choice < 3)
      return generateFoldableConstant(Type);
    if (Choice < 10 && MayBeLiteral)
      return generateLiteral(Type);
    if (Choice < 17 && !Candidates.empty())
      return getRandomBelow(3) != 0 ? Candidates.back()
                                    : chooseFrom(Candidates);
    return getVariableName(
        Type, static_cast<char>('a' + getRandomBelow(VariablesPerType)));
  }

  std::string generateDivisor(FortranType Type) {
    std::string Literal = generateLiteral(Type);
    if (Literal[1] != '0' && getRandomBelow(4) != 0)
      return Literal;
    return getRandomBelow(2) == 0 ? generateFoldableConstant(Type)
                                  : getVariableName(Type, 'c');
  }

  /// The front end rejects some constant expressions, so at most one operand is
  /// a literal, and never the only operand.
  std::string instantiateTemplate(std::string_view Template,
                                  FortranType Result) {
    const auto CountPlaceholders = [&](std::string_view Letters) {
      unsigned Count = 0;
      for (size_t Offset = Template.find('%'); Offset < Template.size();
           Offset = Template.find('%', Offset + 1))
        Count += Letters.find(Template[Offset + 1]) < Letters.size() ? 1 : 0;
      return Count;
    };
    const unsigned Operands = CountPlaceholders("ilrcILRC");
    const uint64_t LiteralIndex =
        Operands > 1 ? getRandomBelow(Operands) : Operands;
    const auto Bits = static_cast<int>(8 * Result.Bytes);
    std::string Out;
    std::string Last;
    unsigned OperandIndex = 0;
    for (size_t Offset = 0; Offset < Template.size(); ++Offset) {
      if (Template[Offset] != '%') {
        Out += Template[Offset];
        continue;
      }
      switch (const char Letter = Template[++Offset]) {
      case 'k':
        Out += std::to_string(Result.Bytes);
        break;
      case 'b':
        Out += std::to_string(getRandomBelow(Bits));
        break;
      case 's':
        Out += std::to_string(static_cast<int>(getRandomBelow(2 * Bits + 1)) -
                              Bits);
        break;
      case 'p':
        Out += concat("(", static_cast<int>(getRandomBelow(15)) - 2, "_",
                      std::min(Result.Bytes, 8U), ")");
        break;
      case 'q':
        Out += concat(static_cast<double>(getRandomBelow(17)) / 4, "_",
                      Result.Bytes);
        break;
      case 'd':
        Out += Last = generateDivisor(Result);
        break;
      default:
        if (Letter != '=')
          Last = generateOperand(getOperandType(Letter, Result),
                                 OperandIndex++ == LiteralIndex);
        Out += Last;
      }
    }
    return Out;
  }

  FortranType getOperandType(char Letter, FortranType Result) {
    const auto Class = static_cast<char>(std::tolower(Letter));
    if (Class != Letter)
      return chooseKind(Class);
    const std::vector<unsigned> Kinds = getKinds(Class, Options.HasQuads);
    return {Class, std::clamp(Result.Bytes, Kinds.front(), Kinds.back())};
  }

  /// Builds bottom-up, mostly in one type so that each step can use the
  /// previous one.
  std::string generateExpression(FortranType Type) {
    Subexpressions.clear();
    std::string Text;
    for (uint64_t Steps = 1 + getRandomBelow(5); Steps != 0; --Steps) {
      FortranType StepType = Type;
      if (Steps != 1 && getRandomBelow(3) == 0)
        StepType = chooseKind(chooseFrom(std::string_view("iilrc")));
      else if (Steps != 1 && Type.Class == 'l' && getRandomBelow(2) == 0)
        StepType = getOperandType(chooseFrom(std::string_view("iir")), Type);
      std::string_view Template;
      while (Template.empty() || Template[0] != StepType.Class)
        Template = chooseFrom(Templates);
      Text = instantiateTemplate(Template.substr(1), StepType);
      if (Text.size() <= MaxOperandLength)
        Subexpressions[getVariableName(StepType, ResultLetter)].push_back(Text);
    }
    return Text;
  }

  std::string generateStatement(unsigned Label) {
    const FortranType Type =
        chooseKind(chooseFrom(std::string_view("iiiiillrrrc")));
    const std::string Text = generateExpression(Type);
    std::string Statement = getVariableName(Type, ResultLetter) + " = " + Text;
    std::string Targets;
    if (Type.Class == 'l' && getRandomBelow(2) == 0) {
      Statement = concat("if (", Text, ") i4z = 1");
    } else if (Type.Class != 'l' && Type.Class != 'c' && Type.Bytes != 16 &&
               getRandomBelow(10) == 0) {
      // Flang cannot translate this statement for a quad.
      const uint64_t LabelChoices = getRandomBelow(27);
      Statement =
          concat("if (", Text, ") ", Label + LabelChoices % 3, ", ",
                 Label + LabelChoices / 3 % 3, ", ", Label + LabelChoices / 9);
      Targets = concat(Label, " i2z = 1\n", Label + 1, " i4z = 2\n", Label + 2,
                       " continue\n");
    }

    constexpr size_t LineLength = 100;
    std::string Out = Statement.substr(0, LineLength);
    for (size_t Offset = LineLength; Offset < Statement.size();
         Offset += LineLength)
      Out += "&\n&" + Statement.substr(Offset, LineLength);
    return Out + '\n' + Targets;
  }

  const GeneratorOptions &Options;
  std::mt19937_64 Random;
  /// The subexpressions of the current expression, keyed by the result variable
  /// of their type.
  std::map<std::string, std::vector<std::string>> Subexpressions;
};

} // namespace

std::vector<ScalarVariable> getVariables(bool HasQuads) {
  std::vector<ScalarVariable> Variables;
  for (const char Class : {'i', 'l', 'r', 'c'})
    for (const unsigned Bytes : getKinds(Class, HasQuads)) {
      const FortranType Type{Class, Bytes};
      for (unsigned Index = 0; Index < VariablesPerType; ++Index)
        Variables.push_back(
            {getVariableName(Type, static_cast<char>('a' + Index)), Type,
             false});
      Variables.push_back({getVariableName(Type, ResultLetter), Type, true});
    }
  return Variables;
}

std::string generateFortran(const GeneratorOptions &Options) {
  Generator Source(Options);
  std::string Out;
  for (unsigned Number = 1; Number <= Options.RoutineCount; ++Number)
    Out += Source.generateRoutine(Number);
  return Out;
}

} // namespace ili

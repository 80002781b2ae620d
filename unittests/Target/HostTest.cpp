// The tables and the profile in lib/Target.
#include "Support/Files.h"
#include "Support/Findings.h"

#include "Dump/ProfileLines.h"
#include "Target/NamePatterns.h"
#include "Target/RuntimeFunctions.h"

namespace ili::test {

static std::string getRuntimeSignature(std::string_view Name) {
  const RuntimeFunction *Function = findRuntimeFunction(Name);
  return Function != nullptr ? Function->Signature : "none";
}

TEST_CASE("runtime functions are found by name", "[target]") {
  CHECK(getRuntimeSignature("f90_mergeq") == "q:pppp");
  CHECK(getRuntimeSignature("__mth_i_cdpowk") == "v:pddl");
  for (const char *Name : {"__fz_powi_1", "__rz_powi_1", "__pz_powi_1"})
    CHECK(getRuntimeSignature(Name) == "D:Di");
  // A name with the suffix `_i8` has its own row only if its types differ.
  CHECK(getRuntimeSignature("f90_mergeq_i8") == "q:pppp");
  CHECK(getRuntimeSignature("f90_template1v") == "v:piiiii");
  CHECK(getRuntimeSignature("f90_template1v_i8") == "v:plllll");
  for (const char *Name : {"", "f", "_i8", "f90_merge", "solve"})
    CHECK(getRuntimeSignature(Name) == "none");
}

TEST_CASE("each OpenMP region has an end", "[target]") {
  for (unsigned Index = 1; Index < static_cast<unsigned>(OpenMpRegion::Count);
       ++Index) {
    const auto Region = static_cast<OpenMpRegion>(Index);
    CHECK(getRegionEnd(Region).Region == Region);
  }
}

TEST_CASE("name patterns match prefixes, infixes and whole names", "[target]") {
  CHECK(matchesNameClass<NameClass::LoopTemporary>(".dY0001"));
  CHECK_FALSE(matchesNameClass<NameClass::LoopTemporary>(".d0001"));
  CHECK_FALSE(matchesNameClass<NameClass::LoopTemporary>(".d"));
  CHECK(matchesNameClass<NameClass::Descriptor>("a$sd1"));
  CHECK(matchesNameClass<NameClass::PrologueTemporary>("z__ent"));
  CHECK_FALSE(matchesNameClass<NameClass::PrologueTemporary>("z__entry"));
}

TEST_CASE("only a generated variable is an offload table", "[target]") {
  const std::string Store = "variable 20 local made bytes 24\n"
                            "place 2 in 20\n"
                            "address 12 20\n"
                            "3 ICON 11~<1>\n"
                            "4 ACON 12~<block_size,0>\n"
                            "> 5 ST 3^ 4^ 2~ <block_size[i]> i8";
  const std::string Profile = "host offload\n";
  CHECK(getOnlySeverity(Profile + Store) == Severity::Warning);
  CHECK(getOnlySeverity(Store) == Severity::Error);
  CHECK(getOnlySeverity(Profile + replaceAll(Store, " made", "")) ==
        Severity::Error);
}

TEST_CASE("a profile survives formatting and parsing", "[target]") {
  CHECK(formatHostLine(0).empty());
  uint32_t Parsed = 0;
  for (uint32_t Traits = 1; Traits < 1U << HostTraitKeywords.size(); ++Traits) {
    const std::string Line = formatHostLine(Traits);
    CHECK(
        parseHostLine(llvm::StringRef(Line).drop_front(5).drop_back(), Parsed));
    CHECK(Parsed == Traits);
  }
  CHECK_FALSE(parseHostLine("offload unknown", Parsed));
}

/// Returns the traits that the CMake code derives from mock sources.
static std::string deriveHostTraits(const std::string &Expander,
                                    const std::string &BridgeBody) {
  const TempDirectory Directory;
  Directory.write("exp_ftn.cpp", Expander);
  Directory.write("cgmain.cpp", "OPERAND *\ngen_llvm_expr(int ilix)\n{\n" +
                                    BridgeBody + "\n}\n");
  Directory.write(
      "derive.cmake",
      "cmake_minimum_required(VERSION 3.21)\n"
      "include(\"${FACTS}\")\n"
      "file(READ cgmain.cpp code)\n"
      "ili_find_host_traits(traits \"${CMAKE_CURRENT_LIST_DIR}\" \"${code}\")\n"
      "message(\"${traits}\")\n");
  return Directory
      .run("cmake -DFACTS=" +
           quotePath(getProjectPath("cmake/FlangFacts.cmake")) +
           " -P derive.cmake")
      .Err;
}

TEST_CASE("the profile is derived from the host's sources", "[target]") {
  const std::string SetsHead = "BIH_HEAD(bih) = 1;\n";
  const std::string Negates = "case IL_ICMPZ:\n fcmp_negate = true;\n";
  CHECK(deriveHostTraits(SetsHead, Negates) == "0\n");
  CHECK(deriveHostTraits("", Negates) == "0 | HostTrait::NoLoopHeadFlag\n");
  // If the bridge reads the flag, not setting it is a regression.
  CHECK(deriveHostTraits("", Negates + "if (BIH_HEAD(bih)) {}") == "0\n");
  CHECK(deriveHostTraits(SetsHead, "case IL_ICMPZ:\n if (ILI_OPND(ilix, 2) == "
                                   "CC_EQ) fcmp_negate = true;") ==
        "0 | HostTrait::ReadsIcmpzCondition\n");
}

} // namespace ili::test

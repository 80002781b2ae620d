// The waivers for Flang's known faults, which --strict disables.
#include "ili/Verify/Policy.h"

namespace ili {
namespace {

constexpr Waiver makeLinkWaiver(std::string_view Name, std::string_view Opcodes,
                                unsigned Operand,
                                std::string_view OperandPattern) {
  return {Name,
          Rule::LinkKind,
          Opcodes,
          Operand,
          OperandPattern,
          {},
          "Flang's own verifier exempts this link"};
}

/// The first match applies, so a narrower waiver precedes a wider one.
constexpr std::array BuiltinWaiverTable = {
    makeLinkWaiver("aadd-of-ir", "AADD", 1, "ir"),
    makeLinkWaiver("address-use-of-kr", "ACMPZ,ACJMPZ,LDA", 1, "kr"),
    makeLinkWaiver("dair-of-kcon", "DAIR", 0, "KCON"),
    makeLinkWaiver("iadd-of-dfrkr", "IADD,IAMV", 0, "DFRKR"),
    makeLinkWaiver("iadd-of-ldkr", "IADD", 0, "LDKR"),
    makeLinkWaiver("idiv-by-kr", "IDIV", 2, "kr"),
    makeLinkWaiver("ikmv-of-kcon", "IKMV", 0, "KCON"),
    makeLinkWaiver("imul-of-kcon", "IMUL", 0, "KCON"),
    makeLinkWaiver("imul-of-kr", "IMUL", 1, "kr"),
    makeLinkWaiver("imul-by-kr", "IMUL", 2, "kr"),
    makeLinkWaiver("ir-reuse-of-kr", "FREEIR,CSEIR", 0, "kr"),
    makeLinkWaiver("kadd-of-ir", "KADD", 0, "ir"),
    makeLinkWaiver("kcmp-of-lddp", "KCMP,KCJMP", 0, "LDDP"),
    makeLinkWaiver("kimv-of-ir", "KIMV", 0, "ir"),
    makeLinkWaiver("kneg-of-ar", "KNEG", 0, "ar"),
    makeLinkWaiver("kxor-of-icmpz", "KXOR", 0, "ICMPZ"),
    makeLinkWaiver("pi8broadcast-of-ar", "PI8BROADCAST", 0, "ar"),
    makeLinkWaiver("pi8mv-low-of-ar", "PI8MV_LOW", 0, "ar"),
    makeLinkWaiver("real-pair-of-cs", "DASPSP,MVSPSP", 0, "cs"),
    makeLinkWaiver("st-of-ar", "ST", 1, "ar"),
    makeLinkWaiver("st-of-kr", "ST", 1, "kr"),
    makeLinkWaiver("stkr-of-ir", "STKR", 1, "ir"),
    makeLinkWaiver("stkr-of-ir-or-ar", "STKR", 1, "ir,ar"),
    makeLinkWaiver("ukadd-of-ir", "UKADD", 0, "ir"),
    makeLinkWaiver("ukcmp-of-ar", "UKCMP,UKCJMP", 0, "ar"),
    makeLinkWaiver("ukneg-of-ir", "UKNEG", 1, "ir"),
    // Every link accepts an ACCLDSYM, so this waiver matches no finding.
    makeLinkWaiver("use-of-accldsym", "KMUL,IADD,IKMV", 0, "ACCLDSYM"),
#define ILI_WAIVER(Name, Id, RuleName, Effect, Reason)                         \
  Waiver{Id,                                                                   \
         Rule::RuleName,                                                       \
         {},                                                                   \
         0,                                                                    \
         {},                                                                   \
         {},                                                                   \
         Reason,                                                               \
         WaiverTag::Name,                                                      \
         WaiverEffect::Effect},
#include "ili/Rules/Rules.def"
};

} // namespace

const std::vector<Waiver> &getBuiltinWaivers() {
  static const std::vector<Waiver> Waivers(BuiltinWaiverTable.begin(),
                                           BuiltinWaiverTable.end());
  return Waivers;
}

} // namespace ili

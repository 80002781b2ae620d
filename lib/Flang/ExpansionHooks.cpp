// Wraps the functions that expand one ILM each, and implements IlmView.
#include "Flang/Rewrites.h"
// Rewrites.cpp follows in this unit, and needs this before Flang's macros.
#include "Plugin/ValueChecks.h"
#include "Semantics/ExpansionChecker.h"

#include <llvm/ADT/ScopeExit.h>
#include <utility>

// clang-format off
#include "Flang/FlangHeaders.h"
#include "expand.h"
#include "ilm.h"
#include "ilmtp.h"
#include "dtypeutl.h"
#include "symfun.h"
#define RTE_C
#include "rte.h"
// clang-format on

void stock_chk_block(int);

namespace ili {
namespace {

class FlangIlms final : public IlmView {
public:
  IlmOpcodeInfo getOpcodeInfo(int32_t Opcode) const override {
    IlmOpcodeInfo Info{ilms[Opcode].name,
                       static_cast<uint8_t>(ilms[Opcode].oprs), 0,
                       !IM_SPEC(Opcode)};
    for (int Number = 1; Number <= std::min<int>(Info.OperandCount, 3);
         ++Number)
      Info.LinkMask |= (IM_OPRFLAG(Opcode, Number) == OPR_LNK) << (Number - 1);
    return Info;
  }
  int32_t getLength(IlmId Id) const override { return ILM_CLEN(Id); }
  int32_t getMaxLength(IlmId Id) const override { return ILM_MXLEN(Id); }

  std::optional<int64_t> getMemberOffset(int32_t Symbol) const override {
    if (STYPEG(Symbol) != ST_MEMBER)
      return std::nullopt;
    return ADDRESSG(Symbol);
  }
  std::optional<std::string_view>
  getStringLiteral(int32_t Symbol) const override {
    if (DTY(DTYPEG(Symbol)) != TY_CHAR)
      return std::nullopt;
    return std::string_view(stb.n_base + CONVAL1G(Symbol),
                            DTyCharLength(DTYPEG(Symbol)));
  }
  bool isInteger8(int32_t Symbol) const override {
    return DTYPEG(Symbol) == DT_INT8;
  }
  std::optional<ArrayLayout> getArrayLayout(int32_t Type,
                                            int Rank) const override {
    const ADSC *Bounds = AD_DPTR(static_cast<DTYPE>(Type));
    const DTYPE Element = DTySeqTyElement(static_cast<DTYPE>(Type));
    if (Element == DT_ASSCHAR || Element == DT_ASSNCHAR ||
        Element == DT_DEFERCHAR || Element == DT_DEFERNCHAR)
      return std::nullopt;
    ArrayLayout Layout{XBIT(52, 4) ? 0 : AD_SDSC(Bounds),
                       {AD_ZBASE(Bounds), DESC_HDR_LBASE},
                       DESC_HDR_BYTE_LEN};
    if ((DTY(Element) != TY_STRUCT && DTY(Element) != TY_UNION) ||
        DTyAlgTySize(Element) > 0)
      Layout.ElementSize = zsize_of(Element);
    for (int I = 0; I < Rank; ++I)
      Layout.Multipliers.push_back(
          {AD_MLPYR(Bounds, I),
           DESC_HDR_LEN + I * DESC_DIM_LEN + DESC_DIM_LMULT});
    return Layout;
  }
  NamedLocation getNamedLocation(int32_t Name) const override {
    if (Name <= 0 || Name >= static_cast<int32_t>(nmeb.stg_avail))
      return {};
    if (NME_TYPE(Name) == NT_ARR && NME_SYM(Name) == 0)
      return {NME_SYM(NME_NM(Name)), NME_CNST(Name)};
    return {NME_TYPE(Name) == NT_VAR ? NME_SYM(Name) : 0};
  }
  SwitchTable getSwitchTable(int32_t Index) const override {
    // The first entry holds the number of cases and the default label.
    const SWEL *Entries = switch_base + Index;
    SwitchTable Table{{}, Entries[0].clabel};
    for (int I = 1; I <= Entries[0].val; ++I)
      Table.Cases.push_back({Entries[I].val, Entries[I].clabel});
    return Table;
  }
};

FlangIlms Ilms;
ExpansionChecker *Expansions = nullptr;
/// Indexed by ILM_OP. An entry is cleared once the checker declines the opcode.
std::array<bool, N_ILM> IsIlmHooked;
/// A checked ILM is being expanded. Its function may delegate to another one.
bool IsInCheckedIlm = false;

template <class Result> using ExpanderFn = Result (*)(ILM_OP, ILM *, int);

template <class Result>
[[gnu::noinline]] Result expandAndCheck(ILM_OP Opcode, ILM *Ilm, int Id,
                                        ExpanderFn<Result> Stock,
                                        const char *Function) {
  if (IsInCheckedIlm)
    return Stock(Opcode, Ilm, Id);
  if (!Expansions->beginIlm(Ilm->opc, Function, ilib.stg_avail)) {
    IsIlmHooked[Ilm->opc] = false;
    return Stock(Opcode, Ilm, Id);
  }
  IsInCheckedIlm = true;
  Ilms.FirstNewSymbol = stb.stg_avail;
  const auto Check = llvm::make_scope_exit([Id] {
    IsInCheckedIlm = false;
    Ilms.Words = ilmb.ilm_base;
    Ilms.Results = &ILM_RESULT(0);
    Expansions->endIlm(Id);
  });
  return Stock(Opcode, Ilm, Id);
}

[[gnu::noinline]] void addCheckedStatement(int Root) {
  if (Root != 0)
    Expansions->addStatement(Root);
  stock_chk_block(Root);
}

/// The driver always sets these flags. Without them, wide integers are
/// narrowed, short ones are not, and a complex number is two nodes.
bool hasDriverTypeFlags() {
  return XBIT(124, 0x400) && XBIT(124, 0x1) && XBIT(70, 0x40000000);
}

bool hasStandardSubscripts() {
  return XBIT(68, 0x1) && XBIT(58, 0x40000000) && !XBIT(125, 0x10000);
}

} // namespace

const char *FlangHost::getMissingExpansionSupport() {
  if (!hasDriverTypeFlags())
    return "-x 124 0x401 and -x 70 0x40000000";
  if (!XBIT(68, 0x1))
    return "-x 68 1 for subscripts and strings";
  if (!hasStandardSubscripts())
    return "-x 58 0x40000000 and -y 125 0x10000 for subscripts";
  return nullptr;
}

bool updateExpansionHooks(RewriteChecker *Rewrites, bool ChecksEveryIlm) {
  static bool WasEnabled = false;
  const bool IsEnabled = Rewrites != nullptr && hasDriverTypeFlags();
  if (std::exchange(WasEnabled, IsEnabled) != IsEnabled)
    IsIlmHooked.fill(IsEnabled);
  if (IsEnabled && Expansions == nullptr)
    Expansions = new ExpansionChecker(*Rewrites, Ilms, N_ILM, ChecksEveryIlm);
  Ilms.ResultStride = sizeof *expb.ilmb.stg_base / sizeof(int32_t);
  Ilms.HasWideLengths = XBIT(68, 0x1);
  Ilms.HasStandardSubscripts = hasStandardSubscripts();
  Ilms.HasOneTripLoops = flg.onetrip;
  return IsEnabled;
}

} // namespace ili

#define ILI_DEFINE_HOOK(Result, Name)                                          \
  Result stock_##Name(ILM_OP, ILM *, int);                                     \
  Result Name(ILM_OP Opcode, ILM *Ilm, int Id) {                               \
    return ili::IsIlmHooked[Opcode]                                            \
               ? ili::expandAndCheck(Opcode, Ilm, Id, stock_##Name, #Name)     \
               : stock_##Name(Opcode, Ilm, Id);                                \
  }
ILI_DEFINE_HOOK(int, exp_mac)
ILI_DEFINE_HOOK(void, exp_ref)
ILI_DEFINE_HOOK(void, exp_load)
ILI_DEFINE_HOOK(void, exp_store)
ILI_DEFINE_HOOK(void, exp_ac)
ILI_DEFINE_HOOK(void, exp_bran)
ILI_DEFINE_HOOK(void, exp_misc)
ILI_DEFINE_HOOK(void, exp_fstring)

void chk_block(int Root) {
  const uint32_t FirstNewNode = ilib.stg_avail;
  ili::IsInCheckedIlm ? ili::addCheckedStatement(Root) : stock_chk_block(Root);
  ili::EmittedNodes.add(Root, ilib.stg_avail);
  // chk_block may have emitted new branches in place of the root.
  for (uint32_t Id = FirstNewNode; Id < ilib.stg_avail; ++Id)
    ili::EmittedNodes.add(Id, ilib.stg_avail);
}

// The opcodes that upstream's LLVM bridge (cgmain.cpp) translates. They apply
// to rows with BridgeSupport::AsUpstream; the plugin reads its host's own
// bridge. This is in lib/IR because OpcodeInfo::NeedsAlternate is computed from
// it.
#ifndef ILI_LIB_IR_BRIDGESUPPORT_H
#define ILI_LIB_IR_BRIDGESUPPORT_H

#include "ili/IR/Opcode.h"

namespace ili::bridge {

// NOLINTBEGIN(modernize-avoid-c-arrays): the initialisers give the lengths.
// clang-format off

/// The values that gen_llvm_expr has a case for. Others need an alternate.
inline constexpr Op Values[] = {
    Op::AADD, Op::ACMP, Op::ACMPZ, Op::ACON, Op::AIMV, Op::AINT, Op::AKMV,
    Op::ALLOC, Op::AND, Op::ARSHIFT, Op::ASELECT, Op::ASUB, Op::ATOMICLDA,
    Op::ATOMICLDDP, Op::ATOMICLDI, Op::ATOMICLDKR, Op::ATOMICLDSP,
    Op::ATOMICRMWA, Op::ATOMICRMWI, Op::ATOMICRMWKR, Op::CDSELECT, Op::CMPNEQSS,
    Op::CMPXCHGA, Op::CMPXCHGI, Op::CMPXCHGKR, Op::CMPXCHG_OLDA,
    Op::CMPXCHG_OLDI, Op::CMPXCHG_OLDKR, Op::CMPXCHG_SUCCESS, Op::CS2KR,
    Op::CSE, Op::CSEAR, Op::CSECD, Op::CSECS, Op::CSEDP, Op::CSEIR, Op::CSEKR,
    Op::CSEQP, Op::CSESP, Op::CSSELECT, Op::DABS, Op::DADD, Op::DBLE, Op::DBLEQ,
    Op::DCEIL, Op::DCMP, Op::DCMPLX2IMAG, Op::DCMPLX2REAL, Op::DCMPLXADD,
    Op::DCMPLXCON, Op::DCMPLXCONJG, Op::DCMPLXMUL, Op::DCMPLXNEG, Op::DCMPLXSUB,
    Op::DCMPLXXOR, Op::DCON, Op::DCOS, Op::DDIV, Op::DEXP, Op::DFIX, Op::DFIXK,
    Op::DFIXU, Op::DFIXUK, Op::DFLOAT, Op::DFLOATK, Op::DFLOATU, Op::DFLOATUK,
    Op::DFLOOR, Op::DFR128, Op::DFR256, Op::DFRAR, Op::DFRCD, Op::DFRCS,
    Op::DFRDP, Op::DFRDPX87, Op::DFRIR, Op::DFRKR, Op::DFRQP, Op::DFRSP,
    Op::DFRSPX87, Op::DINT, Op::DLOG, Op::DLOG10, Op::DMAX, Op::DMIN, Op::DMUL,
    Op::DNCOS, Op::DNEG, Op::DNSIN, Op::DP2KR, Op::DPDP2DCMPLX,
    Op::DPDP2DCMPLXI0, Op::DPOWD, Op::DPOWI, Op::DQUAD, Op::DSELECT, Op::DSIN,
    Op::DSINCOS, Op::DSQRT, Op::DSUB, Op::DTAN, Op::FABS, Op::FADD, Op::FAND,
    Op::FCEIL, Op::FCMP, Op::FCON, Op::FCOS, Op::FDIV, Op::FEXP, Op::FFLOOR,
    Op::FIX, Op::FIXK, Op::FIXUK, Op::FLOAT, Op::FLOAT128ADD, Op::FLOAT128CHS,
    Op::FLOAT128CMP, Op::FLOAT128CON, Op::FLOAT128CSE, Op::FLOAT128DIV,
    Op::FLOAT128FROM, Op::FLOAT128LD, Op::FLOAT128MUL, Op::FLOAT128RESULT,
    Op::FLOAT128SUB, Op::FLOAT128TO, Op::FLOATK, Op::FLOATU, Op::FLOATUK,
    Op::FLOG, Op::FLOG10, Op::FMAX, Op::FMIN, Op::FMUL, Op::FNCOS, Op::FNEG,
    Op::FNSIN, Op::FPOWF, Op::FSELECT, Op::FSIN, Op::FSINCOS, Op::FSQRT,
    Op::FSUB, Op::FTAN, Op::GJSR, Op::GJSRA, Op::IABS, Op::IADD, Op::IAMV,
    Op::ICMP, Op::ICMPZ, Op::ICON, Op::IDIV, Op::IKMV, Op::IMAX, Op::IMIN,
    Op::IMUL, Op::INEG, Op::IR2SP, Op::ISELECT, Op::ISUB, Op::JSR, Op::JSRA,
    Op::KABS, Op::KADD, Op::KAMV, Op::KAND, Op::KARSHIFT, Op::KCMP, Op::KCMPZ,
    Op::KCON, Op::KDIV, Op::KIMV, Op::KLSHIFT, Op::KMAX, Op::KMIN, Op::KMOD,
    Op::KMUL, Op::KMULH, Op::KNEG, Op::KNOT, Op::KOR, Op::KR2DP, Op::KSELECT,
    Op::KSUB, Op::KUMOD, Op::KURSHIFT, Op::KXOR, Op::LD, Op::LD256, Op::LDA,
    Op::LDDCMPLX, Op::LDDP, Op::LDKR, Op::LDQ, Op::LDQCMPLX, Op::LDQP,
    Op::LDSCMPLX, Op::LDSP, Op::LSHIFT, Op::MOD, Op::NOT, Op::OR, Op::QADD,
    Op::QCMP, Op::QCMPLX2IMAG, Op::QCMPLX2REAL, Op::QCMPLXADD, Op::QCMPLXCON,
    Op::QCMPLXCONJG, Op::QCMPLXMUL, Op::QCMPLXNEG, Op::QCMPLXSUB, Op::QCON,
    Op::QDIV, Op::QFIX, Op::QFIXK, Op::QFLOAT, Op::QFLOATK, Op::QJSR, Op::QMAX,
    Op::QMIN, Op::QMUL, Op::QNEG, Op::QPQP2QCMPLX, Op::QPQP2QCMPLXI0, Op::QSQRT,
    Op::QSUB, Op::RCPSS, Op::RQUAD, Op::RSHIFT, Op::RSQRTSS, Op::SCMPLX2IMAG,
    Op::SCMPLX2REAL, Op::SCMPLXADD, Op::SCMPLXCON, Op::SCMPLXCONJG,
    Op::SCMPLXMUL, Op::SCMPLXNEG, Op::SCMPLXSUB, Op::SCMPLXXOR, Op::SNGL,
    Op::SNGQ, Op::SP2IR, Op::SPSP2SCMPLX, Op::SPSP2SCMPLXI0, Op::UFIX,
    Op::UIADD, Op::UICMP, Op::UICMPZ, Op::UIDIV, Op::UIKMV, Op::UIMAX,
    Op::UIMIN, Op::UIMOD, Op::UIMUL, Op::UINEG, Op::UISUB, Op::UKADD, Op::UKCMP,
    Op::UKCMPZ, Op::UKDIV, Op::UKMAX, Op::UKMIN, Op::UKMUL, Op::UKMULH,
    Op::UKNEG, Op::UKNOT, Op::UKSUB, Op::ULSHIFT, Op::UNOT, Op::URSHIFT,
    Op::VABS, Op::VADD, Op::VAINT, Op::VAND, Op::VA_ARG, Op::VBLEND, Op::VCEIL,
    Op::VCMP, Op::VCMPNEQ, Op::VCON, Op::VCOS, Op::VCVTR, Op::VCVTS, Op::VCVTV,
    Op::VDIV, Op::VFLOOR, Op::VFMA1, Op::VFMA2, Op::VFMA3, Op::VFMA4, Op::VLD,
    Op::VLDU, Op::VLSHIFTS, Op::VLSHIFTV, Op::VMAX, Op::VMIN, Op::VMOD,
    Op::VMUL, Op::VNEG, Op::VNOT, Op::VOR, Op::VPERMUTE, Op::VRCP, Op::VRSHIFTS,
    Op::VRSHIFTV, Op::VRSQRT, Op::VSIN, Op::VSINCOS, Op::VSQRT, Op::VSUB,
    Op::VURSHIFTS, Op::VXOR, Op::XOR,
};

/// The values that every bridge accepts as the operand of a store, without a
/// case.
inline constexpr Op StoredValues[] = {
    Op::ACEXT, Op::ARDF, Op::IRDF, Op::KRDF, Op::SPDF, Op::DPDF,
};

/// The statements without a result, other than stores and branches, that
/// schedule() translates or that need no code.
inline constexpr Op Statements[] = {
    Op::DEALLOC, Op::ENTRY, Op::EXIT, Op::FENCE, Op::FLOAT128FREE,
    Op::FLOAT128RETURN, Op::FREE, Op::FREEAR, Op::FREECD, Op::FREECS,
    Op::FREEDP, Op::FREEIR, Op::FREEKR, Op::FREESP, Op::LABEL, Op::MV256,
    Op::MVAR, Op::MVDP, Op::MVDPX87, Op::MVIR, Op::MVKR, Op::MVQ, Op::MVSP,
    Op::MVSPX87, Op::NOP, Op::PREFETCH, Op::SMOVE,
};

/// The branches that it has no case for.
inline constexpr Op MissingBranches[] = {
    Op::HFCJMP, Op::HFCJMPZ, Op::JCC, Op::JMPT, Op::LCJMPZ,
};

// clang-format on
// NOLINTEND(modernize-avoid-c-arrays)

} // namespace ili::bridge

#endif

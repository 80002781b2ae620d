// Classifies the symbol and the nme of an access, for the rules on variables.
#ifndef ILI_LIB_RULES_ACCESSNAMES_H
#define ILI_LIB_RULES_ACCESSNAMES_H

#include "Target/NamePatterns.h"
#include "ili/Analysis/Accesses.h"
#include "ili/Rules/Finding.h"

namespace ili {

/// Unlike describeName(A.Accessor), it also applies to a block copy.
inline DiagnosticArgument describeAccessName(const Access &A) {
  return {DiagnosticArgument::Name, A.Name, {}};
}

/// Returns whether the nme \p Name is a descriptor or a part of one.
inline bool isInDescriptor(const View &IR, int32_t Name) {
  return (IR.Facts & Fact::Attributes) != 0
             ? IR.Names->getNamePath(Name).HasDescriptor
             : matchesNameClass<NameClass::Descriptor>(
                   str(IR.Names->getNameText(Name)));
}

} // namespace ili

#endif

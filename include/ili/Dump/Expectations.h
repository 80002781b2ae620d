// Comments in a dump that state its expected findings:
//
//   17   STQP  14^ 16^ 5~ <q> 23   // expected-error {{link-kind}}
//   // expected-warning@+1 {{alt-arguments}}
#ifndef ILI_DUMP_EXPECTATIONS_H
#define ILI_DUMP_EXPECTATIONS_H

#include "ili/Dump/Reader.h"
#include "ili/Rules/Rule.h"

namespace ili {

struct Expectation {
  /// The line of the comment, from 1.
  uint32_t Line;
  /// The line of the finding, relative to Line.
  int32_t Offset;
  ili::Severity Severity;
  Rule RuleId;
};

std::vector<Expectation> findExpectations(std::string_view Dump,
                                          const Reader::OnProblem &ReportError);

} // namespace ili

#endif

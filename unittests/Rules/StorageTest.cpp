#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a variable has storage in the routine", "[variable-storage]") {
  const auto CheckWithStorage = [](std::string_view Storage) {
    return collectFindings(
        getExample(Rule::VariableStorage, "foreign-dummy", Storage));
  };
  for (const char *Storage : {"foreign-dummy", "none", "based"})
    CHECK(CheckWithStorage(Storage) == Findings{"variable-storage 3:1"});
  for (const char *Storage : {"dummy", "local", "static", "unknown"})
    CHECK(CheckWithStorage(Storage) == Findings{});
}

TEST_CASE("a direct callee has an address", "[callee-storage]") {
  const auto CheckWithStorage = [](std::string_view Storage) {
    return collectFindings(getExample(Rule::CalleeStorage, "based", Storage));
  };
  for (const char *Storage : {"based", "dummy", "foreign-dummy"})
    CHECK(CheckWithStorage(Storage) == Findings{"callee-storage 3:1"});
  CHECK(CheckWithStorage("static") == Findings{});
}

TEST_CASE("the list of entries matches the blocks", "[entry-list]") {
  const std::string SecondEntry = "\nBlock 2, flags: ENLAB\n"
                                  "> 3 JMP 20~<.L1>\n"
                                  "Block 3, label: 13, flags: FT EN\n"
                                  "> 4 ENTRY 13~<side>\n"
                                  "Block 4, label: 20, flags: FT ENLAB";
  CHECK(collectFindings("entries 10") == Findings{});
  CHECK(collectFindings("entries 10 13" + SecondEntry) == Findings{});
  CHECK(collectFindings("entries 10 13") == Findings{"entry-list 2"});
  CHECK(collectFindings("entries 10" + SecondEntry) ==
        Findings{"entry-list b3"});
}

TEST_CASE("the messages of the rules on storage", "[messages]") {
  CHECK(getOnlyMessage(getExample(Rule::VariableStorage)) ==
        "error: ACON 3^ takes the address of '.U0001', a dummy argument that "
        "this routine does not receive");
  CHECK(getOnlyMessage(getExample(Rule::CalleeStorage)) ==
        "error: JSR 3^ calls 'pointee' directly, but a pointee has no address "
        "at link time");
  CHECK(getOnlyMessage(getExample(Rule::EntryList)) ==
        "error: symbol 11 is in the routine's list of entries, but labels no "
        "EN block");
}

} // namespace ili::test

# Extracts the facts that the plugin needs about its host from the host's sources.

# Sets result to the body of a function in code, or to "" if there is none.
function(ili_get_function_body result code function)
  set(body "")
  string(FIND "${code}" "\n${function}(" start)
  if(start GREATER_EQUAL 0)
    string(SUBSTRING "${code}" ${start} -1 code)
    string(FIND "${code}" "\n}" end)
    string(SUBSTRING "${code}" 0 ${end} body)
  endif()
  set(${result} "${body}" PARENT_SCOPE)
endfunction()

# Sets result to the opcodes that follow prefix in a function, as C string literals.
function(ili_find_opcodes result code function prefix)
  ili_get_function_body(body "${code}" ${function})
  string(REGEX MATCHALL "${prefix}IL_[A-Z0-9_]+" names "${body}")
  list(TRANSFORM names REPLACE "^${prefix}IL_(.+)" "\"\\1\",\n")
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# Sets result to the HostTrait values (lib/Target/HostProfile.h) of the sources in
# directory, whose cgmain.cpp holds bridge_code.
function(ili_find_host_traits result directory bridge_code)
  set(traits "0")

  # If the bridge reads the flag, an expander that does not set it has a bug.
  file(GLOB expanders "${directory}/exp*.cpp")
  set(uses_head FALSE)
  foreach(source IN LISTS expanders ITEMS "${directory}/cgmain.cpp")
    file(STRINGS "${source}" lines REGEX "BIH_HEAD *\\(")
    if(lines)
      set(uses_head TRUE)
    endif()
  endforeach()
  if(NOT uses_head)
    string(APPEND traits " | HostTrait::NoLoopHeadFlag")
  endif()

  # Upstream's case for ICMPZ negates an FCMP without looking at operand 2 of the ICMPZ.
  ili_get_function_body(body "${bridge_code}" gen_llvm_expr)
  string(REGEX MATCH "case IL_ICMPZ:.*fcmp_negate = true" special_case "${body}")
  if(NOT special_case OR special_case MATCHES "OPND\\(ilix, 2\\)|CC_EQ")
    string(APPEND traits " | HostTrait::ReadsIcmpzCondition")
  endif()
  set(${result} "${traits}" PARENT_SCOPE)
endfunction()

# Writes the two files that lib/Flang/FlangOpcodes.h includes: file, with the opcodes that
# the LLVM bridge has a case for, and ili-host-traits.def beside it.
function(ili_list_bridged_opcodes directory file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${directory}/cgmain.cpp")
  file(READ "${directory}/cgmain.cpp" code)
  ili_find_opcodes(values "${code}" gen_llvm_expr "case ")
  ili_find_opcodes(statements "${code}" schedule "")
  if(NOT values OR NOT statements)
    message(WARNING "ili-verify: cgmain.cpp lacks gen_llvm_expr() or schedule(), so the rules "
      "bridge-opcode and bridge-statement will be skipped")
    set(values "")
    set(statements "")
  endif()
  list(APPEND values ${statements})
  list(REMOVE_DUPLICATES values)
  list(JOIN values "" values)
  file(CONFIGURE OUTPUT "${file}" CONTENT "@values@" @ONLY)

  ili_find_host_traits(traits "${directory}" "${code}")
  cmake_path(REPLACE_FILENAME file ili-host-traits.def)
  file(CONFIGURE OUTPUT "${file}" CONTENT "@traits@\n" @ONLY)
endfunction()

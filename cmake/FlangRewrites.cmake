# Wraps addili and the expander's functions, for the rules rewrite-value and
# ilm-value. lib/Flang/RewriteHooks.h describes the mechanism.

# Sets RESULT to FALSE unless SOURCE defines each listed function with PARAMETERS.
function(ili_require_definitions result source parameters)
  get_target_property(directory flang2 SOURCE_DIR)
  file(READ "${directory}/${source}" code)
  foreach(name ${ARGN})
    if(NOT code MATCHES "\n(int|void)[ \n]${name}\\(${parameters}\\)[ \n]*{")
      set(${result} FALSE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Makes the function NAME in SOURCE replaceable. With GCC's LTO, the alias of the
# stock definition would resolve to the wrapper, which would recurse infinitely.
function(ili_wrap_function source name)
  get_target_property(directory flang2 SOURCE_DIR)
  set(source "${directory}/${source}")
  set_property(SOURCE "${source}" TARGET_DIRECTORY flang2 APPEND PROPERTY
    COMPILE_OPTIONS "-include${ILI_LIB_DIR}/Flang/RewriteHooks.h" -fno-lto)
  set_property(SOURCE "${source}" TARGET_DIRECTORY flang2 APPEND PROPERTY
    COMPILE_DEFINITIONS ILI_WRAPS_${name})
endfunction()

# Adds the wrappers as one translation unit, with the compile options of ADAPTER.
function(ili_attach_rewrite_checks adapter)
  ili_wrap_function(iliutil.cpp addili)
  set(can_wrap TRUE)
  set(expander "ILM_OP [a-z]+, ILM \\*[a-z]+, int [a-z]+")
  ili_require_definitions(can_wrap expand.cpp "${expander}" exp_mac exp_ref exp_load exp_store)
  ili_require_definitions(can_wrap exp_ftn.cpp "${expander}" exp_ac exp_bran exp_misc)
  ili_require_definitions(can_wrap exp_rte.cpp "${expander}" exp_fstring)
  ili_require_definitions(can_wrap exputil.cpp "int [a-z]+" chk_block)
  if(can_wrap)
    ili_wrap_function(expand.cpp exp_mac)
    ili_wrap_function(exp_ftn.cpp exp_ac)
    ili_wrap_function(exp_rte.cpp exp_fstring)
    ili_wrap_function(exputil.cpp chk_block)
    set(sources "#define ILI_HOOKS_EXPANDER 1\n#include \"Flang/ExpansionHooks.cpp\"\n")
  else()
    message(WARNING "ili-verify: the functions of this Flang's expander have unexpected "
      "signatures, so the rules ilm-value and statement-lost will be skipped")
    set(sources "#define ILI_HOOKS_EXPANDER 0\n")
  endif()

  set(unit "${CMAKE_BINARY_DIR}/ili-rewrites.cpp")
  string(APPEND sources "#include \"Flang/Rewrites.cpp\"\n")
  file(CONFIGURE OUTPUT "${unit}" CONTENT "@sources@" @ONLY)
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    get_source_file_property(value "${adapter}" TARGET_DIRECTORY flang2 ${property})
    set_property(SOURCE "${unit}" TARGET_DIRECTORY flang2 PROPERTY ${property} "${value}")
  endforeach()
  set_property(TARGET flang2 APPEND PROPERTY SOURCES "${unit}")
endfunction()

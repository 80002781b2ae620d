# The compile options that make flang2's own files call the plugin, and that let the plugin
# map a return address to a line. The functions read flang2's source directory from the
# variable `directory` of ili_hook_flang().

function(ili_append_to_source source property)
  cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}")
  set_property(SOURCE "${source}" TARGET_DIRECTORY flang2 APPEND PROPERTY ${property} ${ARGN})
endfunction()

# Sets result to whether a line of source matches pattern.
function(ili_source_matches result source pattern)
  set(match "")
  if(EXISTS "${directory}/${source}")
    file(STRINGS "${directory}/${source}" match LIMIT_COUNT 1 REGEX "${pattern}")
  endif()
  string(COMPARE NOTEQUAL "${match}" "" found)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# A hook that matches no call would silently disable checks, so report that at level.
function(ili_expect_call level source name consequence)
  ili_source_matches(found ${source} "(^|[^A-Za-z0-9_])${name} *\\(")
  if(NOT found)
    message(${level} "ili-verify: this flang2 does not call ${name} in ${source}, so ${consequence}")
  endif()
endfunction()

function(ili_redirect_call level source name hook consequence)
  ili_expect_call(${level} ${source} ${name} "${consequence}")
  ili_append_to_source(${source} COMPILE_DEFINITIONS ${name}=ili_verify_${hook})
endfunction()

function(ili_hook_checks)
  set(consequence "the plugin cannot attach")
  ili_expect_call(FATAL_ERROR iliutil.cpp verify_ili "${consequence}")
  ili_append_to_source(iliutil.cpp COMPILE_OPTIONS -include "${ILI_LIB_DIR}/Flang/AddiliHook.h")
  ili_redirect_call(FATAL_ERROR expand.cpp ili_init ili_init "${consequence}")
  ili_redirect_call(FATAL_ERROR expand.cpp verify_function_ili after_expand "${consequence}")
  foreach(name direct_init upper_assign_addresses)
    ili_redirect_call(FATAL_ERROR main.cpp ${name} ${name} "${consequence}")
  endforeach()
  # A file that generates a routine calls schedule() itself.
  ili_expect_call(FATAL_ERROR main.cpp schedule "${consequence}")
  foreach(source IN LISTS ARGN)
    ili_source_matches(found ${source} "(^|[^A-Za-z0-9_])schedule *\\(\\);")
    if(found)
      ili_append_to_source(${source} COMPILE_DEFINITIONS schedule=ili_verify_schedule)
    endif()
  endforeach()

  set(consequence "nothing is checked after that phase")
  foreach(phase remove_scope_labels unsplit rm_smove)
    ili_redirect_call(WARNING main.cpp ${phase} ${phase} "${consequence}")
  endforeach()
  foreach(phase widenAddressArith redundantLdLdElim)
    ili_redirect_call(WARNING cgmain.cpp ${phase} ${phase} "${consequence}")
  endforeach()
  ili_redirect_call(WARNING cgmain.cpp store_llvm_localfptr store_llvm_localfptr
    "--record-all records each routine at the start of schedule()")

  ili_redirect_call(WARNING main.cpp stb_process_routine_parameters stb_process_routine_parameters
    "arguments are not checked against their dummy arguments")
  ili_append_to_source(expand.cpp COMPILE_DEFINITIONS compl_br=ili_verify_compl_br)

  # The stock names are for a debugger, and print even if there is no finding.
  foreach(source IN LISTS ARGN)
    foreach(unit ili ilt block function_ili)
      if(EXISTS "${directory}/${source}" AND
          NOT "${source} ${unit}" MATCHES "^(iliutil.cpp ili|expand.cpp function_ili)$")
        ili_append_to_source(${source} COMPILE_DEFINITIONS verify_${unit}=ili_verify_pass_${unit})
      endif()
    endforeach()
  endforeach()
endfunction()

# Flang compiles the files that it shares with flang1 through links in the build directory.
function(ili_get_source_path result source)
  get_target_property(base flang2 BINARY_DIR)
  if(EXISTS "${directory}/${source}")
    set(base "${directory}")
  endif()
  cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}")
  set(${result} "${source}" PARENT_SCOPE)
endfunction()

function(ili_hook_errors)
  list(FILTER ARGN INCLUDE REGEX "(^|/)error\\.cpp$")
  if(NOT ARGN)
    message(WARNING "ili-verify: this flang2 has no error.cpp, so records will not show where "
      "an internal error came from")
  endif()
  foreach(source IN LISTS ARGN)
    ili_get_source_path(path "${source}")
    ili_append_to_source("${path}" COMPILE_OPTIONS -include "${ILI_LIB_DIR}/Flang/ErrorHook.h")
  endforeach()
endfunction()

# Sets result to the options that keep the chain of frame pointers intact. They would not
# reach link-time code generation, so that is disabled.
function(ili_get_frame_options result)
  set(options -fno-omit-frame-pointer -fno-lto)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|aarch64")
    list(APPEND options -momit-leaf-frame-pointer)
  endif()
  set(${result} ${options} PARENT_SCOPE)
endfunction()

function(ili_hook_creation_sites)
  foreach(pair iliutil:node iltutil:statement bihutil:block)
    string(REPLACE ":" ";" pair ${pair})
    list(POP_FRONT pair stem unit)
    ili_expect_call(WARNING ${stem}.cpp STG_NEXT_FREELIST "findings will have no creation sites")
    ili_append_to_source(${stem}.cpp COMPILE_DEFINITIONS stg_next_freelist=ili_verify_make_${unit})
  endforeach()
  ili_expect_call(WARNING expand.cpp IM_SPEC "findings will not name their ILM")
  ili_append_to_source(expand.cpp COMPILE_OPTIONS -include "${ILI_LIB_DIR}/Flang/ExpandHook.h")

  # Each call needs a frame, and a return address that no other line shares.
  ili_get_frame_options(frame_options)
  list(APPEND frame_options -fno-optimize-sibling-calls)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND frame_options -fno-crossjumping -fno-tree-tail-merge)
  else()
    list(APPEND frame_options -mllvm -enable-tail-merge=false
      -mllvm -simplifycfg-sink-common=false -mllvm -simplifycfg-hoist-common=false)
  endif()
  # A crash can be in any file, so all get line tables, unless the build has more debug
  # information. Valgrind 3.19 cannot read Clang's DWARF 5.
  if(NOT " ${CMAKE_CXX_FLAGS} " MATCHES " -g(gdb|dwarf(-[0-9])?|line-tables-only)?[1-3]? ")
    set(lacks_lines "$<NOT:$<CONFIG:Debug,RelWithDebInfo>>")
    set(line_options "$<${lacks_lines}:-gdwarf-4>" "$<${lacks_lines}:-g1>")
  endif()
  foreach(source IN LISTS ARGN)
    ili_get_source_path(path "${source}")
    ili_append_to_source("${path}" COMPILE_OPTIONS ${line_options})
    ili_source_matches(creates_ili ${source}
      "(ad[1-5]ili|addili|addilt|addbih|addnewbih|chk_block|ll_make_kmpc_[a-z_]+)\\(")
    # The translation to LLVM creates few nodes, and takes most of the time.
    if(creates_ili AND NOT source MATCHES "^(cgmain|ll)")
      ili_append_to_source(${source} COMPILE_OPTIONS ${frame_options})
    endif()
  endforeach()
endfunction()

# The further arguments are flang2's sources. Sets ILI_HAS_BRIDGE_HOOK to 0 or 1.
function(ili_hook_flang directory)
  ili_hook_checks(${ARGN})
  ili_hook_errors(${ARGN})
  ili_hook_creation_sites(${ARGN})
  ili_source_matches(found cgmain.cpp "store_llvm_localfptr *\\(")
  set(ILI_HAS_BRIDGE_HOOK ${found} PARENT_SCOPE)
endfunction()

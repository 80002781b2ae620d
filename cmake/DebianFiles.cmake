# Run by CPack on the staged files, to put them as Debian's policy wants them.

set(doc "${CPACK_TEMPORARY_INSTALL_DIRECTORY}/usr/share/doc/ili-verify")
file(COPY_FILE "${doc}/CHANGELOG.md" "${doc}/changelog")
if(EXISTS "${CPACK_ILI_LICENSE}")
  file(COPY_FILE "${CPACK_ILI_LICENSE}" "${doc}/copyright")
else()
  file(WRITE "${doc}/copyright"
    "The source of ili-verify names no copyright holder and no licence.\n")
endif()
file(CHMOD "${doc}/changelog" "${doc}/copyright"
  PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
file(GLOB pages "${CPACK_TEMPORARY_INSTALL_DIRECTORY}/usr/share/man/man1/*.1")
execute_process(COMMAND gzip -9 --no-name "${doc}/changelog" ${pages} COMMAND_ERROR_IS_FATAL ANY)

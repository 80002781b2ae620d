# The installed package: the command, the library, and the plugin's sources.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/IliVerify")
set(data_dir "${CMAKE_INSTALL_DATADIR}/ili-verify")

install(TARGETS ili EXPORT IliVerify)
install(DIRECTORY include/ili TYPE INCLUDE)
install(EXPORT IliVerify NAMESPACE IliVerify:: FILE IliVerifyConfig.cmake
  DESTINATION "${package_dir}")
write_basic_package_version_file(IliVerifyConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/IliVerifyConfigVersion.cmake" DESTINATION "${package_dir}")

# A Flang build compiles the plugin itself, with its own compiler and LLVM.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_DATADIR}/ili-verify/cmake"
  "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(CONFIGURE OUTPUT InstalledPaths.cmake @ONLY
  CONTENT [[set(ILI_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/@to_headers@")
]])
install(DIRECTORY lib DESTINATION "${data_dir}")
file(GLOB plugin_files CONFIGURE_DEPENDS cmake/Flang*)
install(FILES ${plugin_files} cmake/IliSources.cmake
  "${PROJECT_BINARY_DIR}/InstalledPaths.cmake" DESTINATION "${data_dir}/cmake")

set(doc_dir "${CMAKE_INSTALL_DATADIR}/doc/ili-verify")
install(FILES README.md CHANGELOG.md DESTINATION "${doc_dir}")
install(DIRECTORY docs examples DESTINATION "${doc_dir}" USE_SOURCE_PERMISSIONS
  PATTERN "*.1" EXCLUDE)
# The manual links to the reproducers.
install(DIRECTORY unittests/Inputs/bugs DESTINATION "${doc_dir}/unittests/Inputs"
  PATTERN "*.ili" EXCLUDE)
if(ILI_BUILD_TOOL)
  install(TARGETS ili-verify)
  install(FILES docs/ili-verify.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ili-verify)
set(CPACK_PACKAGE_CONTACT "The ili-verify project" CACHE STRING
  "The package's maintainer, in the form: Name <address>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "verifier for ILI, the middle-end IR of Classic Flang")
set(CPACK_PACKAGE_DESCRIPTION
  "It says which node of flang2's IR is wrong, and which line of the compiler
made it. The package holds the command, the library, and the sources of the
plugin that a build of Flang attaches.")
set(CPACK_ILI_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/DebianFiles.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "binutils, graphviz, libboost-dev")
include(CPack)

# The library, its headers, its CMake and pkg-config files, and the command with its documents.
include(CMakePackageConfigHelpers)

get_target_property(STRIPEHMM_LIBRARY_TYPE stripehmm TYPE)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stripehmm)

install(TARGETS stripehmm EXPORT stripehmm-targets)
install(DIRECTORY lib/include/stripehmm TYPE INCLUDE)
install(EXPORT stripehmm-targets NAMESPACE stripehmm:: DESTINATION ${config_folder})

configure_file(cmake/stripehmm-config.cmake.in stripehmm-config.cmake @ONLY)
# Source that builds with one minor version builds with the next. Binaries do not: see SOVERSION.
write_basic_package_version_file(stripehmm-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/stripehmm-config.cmake
  ${PROJECT_BINARY_DIR}/stripehmm-config-version.cmake
  DESTINATION ${config_folder})

# Paths are relative to the file, so that an installation can move.
set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_includedir ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(STRIPEHMM_LIBRARY_TYPE STREQUAL STATIC_LIBRARY)
  set(pc_requires "Requires: zlib fmt")
endif()
configure_file(cmake/stripehmm.pc.in stripehmm.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/stripehmm.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)

if(NOT STRIPEHMM_BUILD_CLI)
  return()
endif()
if(STRIPEHMM_LIBRARY_TYPE STREQUAL SHARED_LIBRARY)
  file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(stripehmm_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
endif()
install(TARGETS stripehmm_cli)

# The command writes its own documents, so it must be able to run here.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()
set(manual ${PROJECT_BINARY_DIR}/stripehmm.1.gz)
set(completion ${PROJECT_BINARY_DIR}/stripehmm.bash)
add_custom_command(OUTPUT ${manual} ${completion}
  COMMAND stripehmm_cli manual -o ${manual}
  COMMAND stripehmm_cli completion -o ${completion}
  DEPENDS stripehmm_cli
  VERBATIM)
add_custom_target(stripehmm_documents ALL DEPENDS ${manual} ${completion})
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} RENAME stripehmm
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

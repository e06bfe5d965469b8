# What `cmake --install` puts where, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

install(TARGETS dmatile dmatile_shared)
install(FILES sim/include/dmatile.h TYPE INCLUDE)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/dmatile PATTERN "*.cmake" EXCLUDE)
# Beside the scenarios, as in a checkout, so that the manual's commands hold in that folder.
install(DIRECTORY scripts/cluster scripts/report DESTINATION ${CMAKE_INSTALL_DATADIR}/dmatile/scripts
        USE_SOURCE_PERMISSIONS PATTERN with-local-slurm EXCLUDE PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/studies DESTINATION ${CMAKE_INSTALL_DATADIR}/dmatile/scripts)
install(DIRECTORY scripts/python/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/dmatile/scripts/python USE_SOURCE_PERMISSIONS)
# Where Debian's Python looks, if the prefix is /usr.
install(DIRECTORY scripts/python/dmatile DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md CITATION.cff DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# Paths in the pkg-config file are relative to the file itself, so that it holds under any prefix.
file(RELATIVE_PATH PKG_CONFIG_TO_INCLUDE ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(scripts/package/dmatile.pc.in dmatile.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/dmatile.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The program writes these from its own tables of commands and keys.
function(install_output_of option name destination)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:dmatile>\" ${option}
                                OUTPUT_FILE \"${PROJECT_BINARY_DIR}/${name}.generated\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.generated DESTINATION ${destination} RENAME ${name})
endfunction()
install_output_of(--man-page dmatile.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_output_of(--bash-completion dmatile ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The dmatile authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "dmatile simulates tiled kernels that move data by DMA between off-chip memory
and scratchpads, and gives an analytic prediction beside each makespan.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox, python3-pandas")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, parallel, python3-matplotlib")
include(CPack)

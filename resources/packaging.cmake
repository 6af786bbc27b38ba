include(GNUInstallDirs)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(docs ${CMAKE_INSTALL_DATADIR}/doc/stagescope)

# Debian wants these compressed, and with no time stamp.
function(install_gzipped source name destination)
  set(packed ${PROJECT_BINARY_DIR}/packaging/${name}.gz)
  install(CODE "file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/packaging\")
                execute_process(COMMAND gzip -9nc \"${source}\" OUTPUT_FILE \"${packed}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${packed} DESTINATION ${destination})
endfunction()

install(TARGETS stagescope)
install(FILES ${here}/stagescope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${here}/icons/stagescope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${here}/icons/stagescope.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/128x128/apps)
install(FILES ${here}/completion.bash RENAME stagescope
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md ${here}/debian/copyright DESTINATION ${docs})
install(FILES ${here}/debian/lintian-overrides RENAME stagescope DESTINATION ${CMAKE_INSTALL_DATADIR}/lintian/overrides)
install(DIRECTORY docs DESTINATION ${docs})
install_gzipped(${here}/stagescope.1 stagescope.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_gzipped(${here}/debian/changelog changelog ${docs})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME stagescope)
set(CPACK_PACKAGE_CONTACT "Stagescope maintainers <maintainers@stagescope.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler and viewer for staged data pipelines in Python")
set(CPACK_PACKAGE_DESCRIPTION "Records a pipeline that works on Daffodil or pandas tables, shows which lines
cost its time and memory, offers patches for them and proves their gain. It
also opens Daffodil's own profiles and the I/O traces of DFTracer.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                                                WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${here}/debian/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Loaded or run later, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, python3, graphviz")
include(CPack)

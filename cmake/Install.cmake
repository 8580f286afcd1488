# What `cmake --install` gives: the program, and the package that plugins are built against.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS berth)
install(TARGETS berth_plugin EXPORT berth FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/berth)
install(EXPORT berth NAMESPACE berth:: FILE berth-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(berth-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/berth-config-version.cmake DESTINATION ${package_folder})

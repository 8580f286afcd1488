# What `cmake --install` gives: the program with its manual, and the package that plugins and other programs are built against.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS berth)
install(TARGETS berth_plugin berth_library EXPORT berth FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/berth)
install(EXPORT berth NAMESPACE berth:: FILE berth-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(berth-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/berth-config-version.cmake DESTINATION ${package_folder})

set(schema ${PROJECT_BINARY_DIR}/scenario.schema.json)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:berth>\" schema OUTPUT_FILE \"${schema}\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${schema} DESTINATION ${CMAKE_INSTALL_DATADIR}/berth)
install(FILES cli/completion.bash RENAME berth DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# Laid out as in the checkout, so that the manual's links hold. The program has its own copy of the scenarios.
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples configs TYPE DOC PATTERN build EXCLUDE PATTERN runs EXCLUDE PATTERN data EXCLUDE)

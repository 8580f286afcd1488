# `cpack --config build/CPackConfig.cmake` makes Debian packages. MPI's module has one of its own, for its many dependencies.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The berth project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Whatever the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME berth)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "Replays production traces against modelled fleets, to compare policies and plan capacity.")
# These are loaded on first use, so dpkg-shlibdeps does not see them.
find_package(ICU REQUIRED COMPONENTS uc)
string(REGEX MATCH "^[0-9]+" icu_major ${ICU_VERSION})
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "ca-certificates, coinor-libclp1, libarchive13, libcurl4, libicu${icu_major}, libssl3")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS berth-mpi)

set(CPACK_DEBIAN_MPI_DESCRIPTION "Lets mpirun spread a sweep over many machines.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "berth (= ${PROJECT_VERSION}), mpi-default-bin")

# Left to itself, CPack takes a lone component for none, and ignores its settings.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)

include(CPack)

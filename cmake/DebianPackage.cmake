# The programs as a .deb. The library is installed with `cmake --install`.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME warpfit)
set(CPACK_PACKAGE_CONTACT "The Warpfit authors <maintainers@warpfit.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explorer and occupancy calculator for NVIDIA GPUs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Warpfit shows the properties of NVIDIA GPUs and works out how many warps of a
CUDA or Triton kernel fit on them, what stops more, and what to change. It has
a window and a command line, and neither needs a GPU.")
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} programs /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fontconfig, hicolor-icon-theme")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda.so.1, libnvidia-ml.so.1, nvidia-cuda-toolkit, qt6-wayland")
include(CPack)

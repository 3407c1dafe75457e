find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
# Its own package file differs between distributions.
find_path(WARPFIT_RAPIDJSON_DIR rapidjson/reader.h REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WarpfitFormats REQUIRED IMPORTED_TARGET libelf libarchive libzstd liblz4 zlib sqlite3)

if(WARPFIT_PORTABLE)
    set(fmt_library fmt::fmt-header-only)
    set(format_libraries archive elf nettle lzma bz2 zstd lz4 z sqlite3)
    list(TRANSFORM format_libraries REPLACE ".+" "-l:lib\\0.a")
else()
    set(fmt_library fmt::fmt)
    set(format_libraries PkgConfig::WarpfitFormats)
endif()

if(WARPFIT_BUILD_CLI)
    find_package(CLI11 2.1 REQUIRED)
endif()

# Only the Toolkit's headers are used: the driver is loaded at run time.
# CMake looks on PATH, then in /usr/local/cuda; -DCUDAToolkit_ROOT=... names another place.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
    message(STATUS "Live GPUs are on: CUDA Toolkit ${CUDAToolkit_VERSION} in ${CUDAToolkit_BIN_DIR}")
else()
    message(WARNING "Live GPUs are off, because no CUDA Toolkit was found. To turn them on, install "
                    "cuda-toolkit from NVIDIA's repository, or Debian's nvidia-cuda-toolkit, and build again.")
endif()

if(WARPFIT_BUILD_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg Concurrent)
    # With the compiler's macros, moc 6.4 wanders into C++20 library headers that it cannot parse.
    set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
endif()

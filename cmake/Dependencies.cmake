find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
# Its own package file differs between distributions.
find_path(WARPFIT_RAPIDJSON_DIR rapidjson/reader.h REQUIRED)
# Qt sets this later, and the changed flags would rebuild everything after the second configuration.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

if(WARPFIT_PORTABLE)
    # packaging/build gathers these.
    include_directories(BEFORE SYSTEM ${WARPFIT_STATIC_ROOT}/include)
    set(fmt_library fmt::fmt-header-only)
    # zlib also comes first, since libelf can have a crc32 of its own.
    set(format_libraries z archive elf nettle lzma bz2 zstd lz4 z sqlite3)
    list(TRANSFORM format_libraries REPLACE ".+" "${WARPFIT_STATIC_ROOT}/lib/lib\\0.a")
else()
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(WarpfitFormats REQUIRED IMPORTED_TARGET libelf libarchive libzstd liblz4 zlib sqlite3)
    # It is part of glibc, but conda-forge's header leads to a library of its own.
    find_package(Iconv REQUIRED)
    set(fmt_library fmt::fmt)
    set(format_libraries PkgConfig::WarpfitFormats Iconv::Iconv)
endif()

if(WARPFIT_BUILD_CLI)
    find_package(CLI11 2.1 REQUIRED)
endif()

# Only cuda.h is used: the driver is loaded at run time.
# CMake looks for a Toolkit on PATH, then in /usr/local/cuda; -DCUDAToolkit_ROOT=... names another place.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
    set(cuda_include_dirs ${CUDAToolkit_INCLUDE_DIRS})
else()
    # Where conda-forge's package and NVIDIA's wheel have it.
    find_path(WARPFIT_CUDA_INCLUDE_DIR cuda.h PATH_SUFFIXES
        targets/x86_64-linux/include targets/sbsa-linux/include nvidia/cu13/include)
    set(cuda_include_dirs ${WARPFIT_CUDA_INCLUDE_DIR})
endif()
if(cuda_include_dirs)
    list(GET cuda_include_dirs 0 cuda_header_dir)
    message(STATUS "Live GPUs are on: cuda.h is in ${cuda_header_dir}")
else()
    message(WARNING "Live GPUs are off, because there is no cuda.h. To turn them on, install the CUDA Toolkit, or "
                    "build with WARPFIT_LIBRARIES=conda ./dev build.")
endif()

if(WARPFIT_BUILD_PYTHON)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
    execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
        OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    find_package(nanobind CONFIG REQUIRED)
endif()

if(WARPFIT_BUILD_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg Concurrent)
    # With the compiler's macros, moc 6.4 wanders into C++20 library headers that it cannot parse.
    set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
endif()

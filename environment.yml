# All that `./dev run` and `./dev test` need on any Linux, without root. ./dev installs it into build/conda.
name: warpfit
channels: [conda-forge, nodefaults]
dependencies:
  # The newest that nvcc 13.0 accepts.
  - gxx=15
  - binutils
  - mold
  # Programs link against this glibc. A compiler uses only its own processor's.
  - sysroot_linux-64=2.28
  - sysroot_linux-aarch64=2.28
  - cmake
  - ninja
  - pkg-config
  - cli11
  - fmt
  - nlohmann_json
  - rapidjson
  - elfutils
  - libarchive
  - libsqlite
  - lz4-c
  - zlib
  - zstd
  - qt6-main>=6.11
  - qt6-charts
  # Qt's CMake files ask for it.
  - libgl-devel
  - fonts-conda-forge
  # It has the licence of a library that Qt brings and ./dev package passes on.
  - freetype
  # cuda.h, for live GPUs.
  - cuda-cudart-dev=13.0
  - python=3.12
  - pip

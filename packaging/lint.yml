# For ./dev lint. From version 22, clang-tidy leaves system headers alone, which more than halves its time.
name: warpfit-lint
channels: [conda-forge, nodefaults]
dependencies: [clang-tools=22, clang-22]

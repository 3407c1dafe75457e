cmake_minimum_required(VERSION 3.25)
project(Warpfit VERSION 0.1.0 DESCRIPTION "An explorer and occupancy calculator for NVIDIA GPUs" LANGUAGES CXX)

option(WARPFIT_BUILD_WINDOW "Build the window, which needs Qt 6" ${PROJECT_IS_TOP_LEVEL})
option(WARPFIT_BUILD_TESTS "Build the tests and benchmarks, which need the window" ${WARPFIT_BUILD_WINDOW})
option(WARPFIT_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/CompileOptions.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(core)
if(WARPFIT_BUILD_WINDOW)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
if(WARPFIT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

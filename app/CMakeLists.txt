add_library(warpfit_options STATIC options/command_line.cpp options/man_page.cpp options/reference_page.cpp)
warpfit_compile_options(warpfit_options)
target_include_directories(warpfit_options PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(warpfit_options PRIVATE WARPFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpfit_options PUBLIC warpfit::core ${fmt_library} PRIVATE CLI11::CLI11)

# It is loaded into any program, so it needs only libc, whatever this build's flags are.
add_library(warpfit_recorder MODULE recorder/capture.cpp recorder/channel.cpp recorder/cupti.cpp
    recorder/describe_work.cpp recorder/driver.cpp recorder/memory_server.cpp recorder/recorder.cpp recorder/worker.cpp)
warpfit_compile_options(warpfit_recorder)
target_include_directories(warpfit_recorder PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include)
target_compile_options(warpfit_recorder PRIVATE -fno-exceptions -fno-sanitize=all -fvisibility=hidden)
target_link_options(warpfit_recorder PRIVATE
    -fno-sanitize=all -static-libstdc++ -static-libgcc -s LINKER:--as-needed,--exclude-libs=ALL,-z,nodelete,-z,defs)
target_link_libraries(warpfit_recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set(recorder_file ${CMAKE_CURRENT_BINARY_DIR}/libwarpfit_recorder.so)
set_source_files_properties(cli/recorder_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS WARPFIT_RECORDER_FILE="${recorder_file}" OBJECT_DEPENDS ${recorder_file})

add_executable(warpfit-cli
    cli/commands.cpp
    cli/device_commands.cpp
    cli/hardware_commands.cpp
    cli/host_commands.cpp
    cli/inputs.cpp
    cli/interrupt.cpp
    cli/kernel_commands.cpp
    cli/lines_command.cpp
    cli/main.cpp
    cli/occupancy_commands.cpp
    cli/pass_through.cpp
    cli/progress_line.cpp
    cli/record_command.cpp
    cli/recorded_run.cpp
    cli/recorder_library.cpp
    cli/replay_command.cpp
    cli/runs_on_command.cpp
    cli/tune_command.cpp
)
warpfit_compile_options(warpfit-cli)
target_link_libraries(warpfit-cli PRIVATE warpfit_options)
add_dependencies(warpfit-cli warpfit_recorder)
warpfit_link_portably(warpfit-cli)
foreach(target warpfit_options warpfit_recorder warpfit-cli)
    warpfit_unite_folders(${target})
endforeach()

if(WARPFIT_BUILD_WINDOW)
    add_executable(warpfit window/main.cpp)
    warpfit_compile_options(warpfit)
    target_link_libraries(warpfit PRIVATE warpfit_options warpfit_ui)
    if(WARPFIT_PORTABLE)
        # The old kind of search path comes before LD_LIBRARY_PATH, which often leads to another Qt or C++ library.
        set_target_properties(warpfit PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:Qt6::Core> INSTALL_RPATH $ORIGIN/../lib)
        target_link_options(warpfit PRIVATE LINKER:--as-needed,--disable-new-dtags,--exclude-libs=ALL)
    endif()
endif()

if(WARPFIT_BUILD_PYTHON)
    nanobind_add_module(warpfit_python STABLE_ABI NB_SUPPRESS_WARNINGS
        python/arguments.cpp python/module.cpp python/record.cpp python/replay_command.cpp python/results.cpp
        python/sources.cpp)
    warpfit_compile_options(warpfit_python)
    warpfit_unite_folders(warpfit_python)
    warpfit_link_portably(warpfit_python)
    target_include_directories(warpfit_python PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(warpfit_python PRIVATE WARPFIT_VERSION="${PROJECT_VERSION}")
    target_link_libraries(warpfit_python PRIVATE warpfit::core ${fmt_library} nlohmann_json::nlohmann_json)
    # The module is the whole package.
    set_target_properties(warpfit_python PROPERTIES
        OUTPUT_NAME __init__ LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/warpfit)
endif()

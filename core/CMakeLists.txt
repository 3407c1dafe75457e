add_library(warpfit_core STATIC
    build/build.cpp
    build/build_diff.cpp
    build/build_flags.cpp
    build/code_survey.cpp
    build/gate.cpp
    build/kernel_code.cpp
    build/rebuild.cpp
    build/runs_on.cpp
    build/variants.cpp
    device/api_names.cpp
    device/architecture.cpp
    device/board.cpp
    device/board_model.cpp
    device/catalog.cpp
    device/catalog_tables.cpp
    device/comparison.cpp
    device/compute_capability.cpp
    device/data_sheet.cpp
    device/device.cpp
    device/device_text.cpp
    device/gpu_names.cpp
    device/gpu_problem.cpp
    device/health.cpp
    device/health_rules.cpp
    device/host.cpp
    device/key_figure.cpp
    device/link_rules.cpp
    device/measurements.cpp
    device/other_vendor.cpp
    device/plausibility.cpp
    device/printed_gpu.cpp
    device/property.cpp
    device/property_table.cpp
    device/reading.cpp
    device/wiring.cpp
    device/wiring_plan.cpp
    documents/capture_file.cpp
    documents/device_json.cpp
    documents/launch_json.cpp
    documents/machine_json.cpp
    documents/recorded_members.cpp
    documents/recorded_timeline.cpp
    documents/recording.cpp
    documents/replay_json.cpp
    documents/scenario_file.cpp
    documents/snapshot.cpp
    documents/verification_file.cpp
    gpu/ask_apart.cpp
    gpu/enumerate.cpp
    gpu/host_monitor.cpp
    gpu/monitor.cpp
    gpu/nvml.cpp
    gpu/nvml_board.cpp
    gpu/nvml_facts.cpp
    gpu/nvml_survey.cpp
    gpu/pci_tree.cpp
    gpu/probe_kernels.cpp
    gpu/shared_library.cpp
    kernel/code_choice.cpp
    kernel/code_module.cpp
    kernel/cuda_error.cpp
    kernel/cuda_error_checks.cpp
    kernel/cuda_release.cpp
    kernel/float_difference.cpp
    kernel/guidance.cpp
    kernel/kernel.cpp
    kernel/kernel_chooser.cpp
    kernel/kernel_fields.cpp
    kernel/kernel_fit.cpp
    kernel/kernel_lines.cpp
    kernel/kernel_origin.cpp
    kernel/library_names.cpp
    kernel/placed_replay.cpp
    kernel/refusal.cpp
    kernel/replay.cpp
    kernel/replay_coverage.cpp
    kernel/replay_text.cpp
    kernel/target.cpp
    kernel/triton_terms.cpp
    kernel/tuning.cpp
    kernel/untimed_advice.cpp
    occupancy/advice.cpp
    occupancy/analysis.cpp
    occupancy/budget.cpp
    occupancy/clusters.cpp
    occupancy/explanation.cpp
    occupancy/fitting_architectures.cpp
    occupancy/gpu_limits.cpp
    occupancy/launch.cpp
    occupancy/launch_input.cpp
    occupancy/limiter.cpp
    occupancy/notes.cpp
    occupancy/occupancy.cpp
    occupancy/resource_use.cpp
    occupancy/sm_layout.cpp
    occupancy/sweep.cpp
    occupancy/verification.cpp
    occupancy/waves.cpp
    profile/build_join.cpp
    profile/busy_time.cpp
    profile/elapsed_time.cpp
    profile/findings.cpp
    profile/gap_findings.cpp
    profile/gpu_peaks.cpp
    profile/judged_step.cpp
    profile/kernel_kind.cpp
    profile/kernel_names.cpp
    profile/launch_findings.cpp
    profile/operands.cpp
    profile/operator_cost.cpp
    profile/profile.cpp
    profile/profile_diff.cpp
    profile/profile_fields.cpp
    profile/profile_recorder.cpp
    profile/profile_summary.cpp
    profile/profile_text.cpp
    profile/recorded_launch.cpp
    profile/step_diff.cpp
    profile/step_profile.cpp
    profile/step_text.cpp
    profile/timeline/host_side.cpp
    profile/timeline/idle_causes.cpp
    profile/timeline/repetition.cpp
    profile/timeline/step_analysis.cpp
    profile/timeline/step_bounds.cpp
    profile/timeline/step_work.cpp
    profile/timeline/timeline.cpp
    profile/timeline/work_patterns.cpp
    profile/work_findings.cpp
    read/batch.cpp
    read/binaries/archive.cpp
    read/binaries/code_versions.cpp
    read/binaries/cubin.cpp
    read/binaries/cubin_debug.cpp
    read/binaries/disassembly.cpp
    read/binaries/elf_file.cpp
    read/binaries/fatbin.cpp
    read/binaries/fatbin_layout.cpp
    read/binaries/fatbin_modules.cpp
    read/binaries/host_binary.cpp
    read/binaries/loose_code.cpp
    read/binaries/ptx.cpp
    read/binaries/triton_metadata.cpp
    read/binaries/windows_binary.cpp
    read/devices/device_query.cpp
    read/devices/device_query_lines.cpp
    read/devices/ncu_occ.cpp
    read/devices/nvidia_smi.cpp
    read/devices/own_documents.cpp
    read/devices/printed_gpus.cpp
    read/devices/smi_fields.cpp
    read/devices/smi_links.cpp
    read/devices/smi_listings.cpp
    read/devices/smi_query.cpp
    read/devices/smi_rows.cpp
    read/devices/smi_table.cpp
    read/devices/smi_topology.cpp
    read/devices/torch_properties.cpp
    read/examples.cpp
    read/input_file.cpp
    read/logs/compiler_log.cpp
    read/logs/known_errors.cpp
    read/logs/passages.cpp
    read/logs/shared_excess.cpp
    read/logs/tool_messages.cpp
    read/logs/torch_warning.cpp
    read/logs/triton_error.cpp
    read/open_file.cpp
    read/profiles/chrome_trace.cpp
    read/profiles/gpu_by_name.cpp
    read/profiles/locale_numbers.cpp
    read/profiles/nsight_csv.cpp
    read/profiles/nsight_launches.cpp
    read/profiles/nsight_metrics.cpp
    read/profiles/nsight_text.cpp
    read/profiles/nsight_window_csv.cpp
    read/profiles/nvprof.cpp
    read/profiles/own_recording.cpp
    read/profiles/own_reports.cpp
    read/profiles/printed_figures.cpp
    read/profiles/refusal.cpp
    read/profiles/sqlite_reader.cpp
    read/profiles/systems_csv.cpp
    read/profiles/systems_database.cpp
    read/profiles/systems_gpus.cpp
    read/profiles/systems_host.cpp
    read/profiles/trace_events.cpp
    read/profiles/trace_host.cpp
    read/profiles/trace_part.cpp
    read/registry.cpp
    read/sink.cpp
    read/source_text.cpp
    read/survey_code.cpp
    read/unknown_file.cpp
    record/capture_choice.cpp
    record/capture_job.cpp
    record/capture_link.cpp
    record/capturer.cpp
    record/collecting.cpp
    record/collector.cpp
    record/cupti_search.cpp
    record/kept_timeline.cpp
    record/loaded_code.cpp
    record/offered_work.cpp
    record/reachable_memory.cpp
    record/recording_file.cpp
    record/unseen_children.cpp
    replay/capture_place.cpp
    replay/kernel_builds.cpp
    replay/launch_bench.cpp
    replay/replay_kernels.cpp
    replay/replay_session.cpp
    replay/variant_plan.cpp
    replay/worker_process.cpp
    report/across_tables.cpp
    report/analysis_json.cpp
    report/chart_data.cpp
    report/comparison_report.cpp
    report/device_report.cpp
    report/host_report.cpp
    report/host_tables.cpp
    report/kernel_report.cpp
    report/lines_report.cpp
    report/lines_text.cpp
    report/markdown_renderer.cpp
    report/measurement_report.cpp
    report/occupancy_report.cpp
    report/profile_report.cpp
    report/readings_csv.cpp
    report/replay_parts.cpp
    report/replay_report.cpp
    report/report.cpp
    report/results_report.cpp
    report/runs_on_report.cpp
    report/runs_on_text.cpp
    report/sarif.cpp
    report/step_report.cpp
    report/text_renderer.cpp
    report/tuning_report.cpp
    report/verification_report.cpp
    support/bytes.cpp
    support/csv.cpp
    support/csv_reader.cpp
    support/files.cpp
    support/folders.cpp
    support/input_limits.cpp
    support/json.cpp
    support/json_reader.cpp
    support/lines.cpp
    support/numbers.cpp
    support/parallel.cpp
    support/read_ahead.cpp
    support/stream.cpp
    support/text.cpp
    toolkit/assembly.cpp
    toolkit/code_device.cpp
    toolkit/command_words.cpp
    toolkit/compile_commands.cpp
    toolkit/cubin_origin.cpp
    toolkit/find_lines.cpp
    toolkit/kernel_places.cpp
    toolkit/nsight_tools.cpp
    toolkit/nvcc.cpp
    toolkit/nvcc_flags.cpp
    toolkit/nvdisasm.cpp
    toolkit/process.cpp
    toolkit/ptxas_choice.cpp
    toolkit/scratch_folder.cpp
    toolkit/source_build.cpp
    toolkit/stored_ptx.cpp
    toolkit/tune.cpp
    workload/device_name.cpp
    workload/host_list.cpp
    workload/kernel_choice.cpp
    workload/kernel_gate.cpp
    workload/kernel_list.cpp
    workload/open_files.cpp
    workload/replay_list.cpp
    workload/replay_order.cpp
    workload/workload.cpp
    workload/workload_diff.cpp
)
add_library(warpfit::core ALIAS warpfit_core)
warpfit_compile_options(warpfit_core)
# The headers need C++20 in .cu files too, and CMake 3.25.1 does not know cuda_std_20 for nvcc.
target_compile_options(warpfit_core INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
set_target_properties(warpfit_core PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME core)
target_link_libraries(warpfit_core PRIVATE ${fmt_library} ${format_libraries} Threads::Threads ${CMAKE_DL_LIBS}
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Installed: the headers that docs/reference/library.md names, and then those that they include.
set_property(TARGET warpfit_core PROPERTY WARPFIT_PUBLIC_HEADERS
    build/build_diff.hpp build/gate.hpp cuda/runtime.cuh device/api_names.hpp device/catalog.hpp device/device.hpp
    device/device_text.hpp documents/scenario_file.hpp documents/snapshot.hpp documents/verification_file.hpp
    gpu/enumerate.hpp gpu/measure.hpp gpu/monitor.hpp gpu/verify.hpp kernel/kernel_fields.hpp kernel/kernel_fit.hpp
    occupancy/advice.hpp occupancy/analysis.hpp occupancy/budget.hpp occupancy/occupancy.hpp occupancy/sweep.hpp
    profile/profile.hpp read/open_file.hpp report/comparison_report.hpp report/device_report.hpp
    report/kernel_report.hpp report/measurement_report.hpp report/occupancy_report.hpp report/report.hpp
    report/results_report.hpp report/tuning_report.hpp report/verification_report.hpp toolkit/ncu.hpp toolkit/nsys.hpp
    toolkit/tune.hpp workload/kernel_list.hpp report/host_report.hpp workload/host_list.hpp

    build/build.hpp device/architecture.hpp device/comparison.hpp device/compute_capability.hpp device/gpu_problem.hpp
    device/host.hpp device/measurements.hpp device/property.hpp device/reading.hpp gpu/probe_options.hpp
    kernel/kernel.hpp kernel/kernel_run.hpp kernel/target.hpp kernel/tuning.hpp occupancy/clusters.hpp
    occupancy/gpu_limits.hpp occupancy/launch.hpp occupancy/launch_input.hpp occupancy/limiter.hpp occupancy/notes.hpp
    occupancy/verification.hpp occupancy/waves.hpp profile/recorded_launch.hpp read/batch.hpp report/table.hpp
    support/bytes.hpp support/csv.hpp support/error.hpp toolkit/compiler_error.hpp workload/open_files.hpp
    workload/workload.hpp workload/workload_diff.hpp device/board.hpp device/health.hpp device/wiring.hpp
    kernel/cuda_error.hpp kernel/cuda_release.hpp
)

# Headers are included as "warpfit/...", here as in programs that use the library.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/warpfit SYMBOLIC)
target_include_directories(warpfit_core PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

# Loops over every byte of a large file, which GCC 12 vectorises only when asked to.
set_source_files_properties(support/text.cpp PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
set_source_files_properties(read/profiles/trace_part.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_source_files_properties(support/text.cpp read/profiles/trace_part.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(warpfit_core PRIVATE <algorithm> <filesystem> <fmt/format.h> <functional> <map>
    <nlohmann/json.hpp> <set> <stop_token>)

target_include_directories(warpfit_core SYSTEM PRIVATE ${WARPFIT_RAPIDJSON_DIR})

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/examples/*)
set_source_files_properties(read/examples.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS WARPFIT_EXAMPLES_DIR="${PROJECT_SOURCE_DIR}/resources/examples" OBJECT_DEPENDS "${examples}")

# Each table is a variable of the template: tensor-rates.csv is tensor_rates_csv.
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/catalog/*.csv)
foreach(table IN LISTS tables)
    cmake_path(GET table FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} variable)
    file(READ ${table} ${variable})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
endforeach()
configure_file(device/catalog_data.cpp.in catalog_data.cpp @ONLY)
target_sources(warpfit_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/catalog_data.cpp)

if(cuda_include_dirs)
    target_sources(warpfit_core PRIVATE
        gpu/block_counter.cpp gpu/cuda_devices.cpp gpu/gpu_context.cpp gpu/measure.cpp gpu/replay_memory.cpp
        gpu/replay_runner.cpp gpu/replay_worker.cpp gpu/verify.cpp)
    target_include_directories(warpfit_core SYSTEM PRIVATE ${cuda_include_dirs})
else()
    target_sources(warpfit_core PRIVATE gpu/without_toolkit.cpp)
endif()
warpfit_unite_folders(warpfit_core)
# Each names the same columns in an enumeration of its own.
set_source_files_properties(read/profiles/systems_csv.cpp read/profiles/systems_database.cpp
    read/profiles/systems_gpus.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(warpfit_ui STATIC
    charts/chart_grid.cpp
    charts/chart_legend.cpp
    charts/curve_chart.cpp
    charts/line_chart.cpp
    charts/map_chart.cpp
    charts/occupancy_chart.cpp
    charts/plot_view.cpp
    devices/device_header.cpp
    devices/device_panel.cpp
    devices/device_picker.cpp
    devices/device_tree_model.cpp
    devices/host_page.cpp
    export/chart_picture.cpp
    export/exporter.cpp
    export/figure.cpp
    export/picture.cpp
    pages/compare/compare_page.cpp
    pages/compare/comparison_charts.cpp
    pages/compare/comparison_model.cpp
    pages/compare/figure_bars.cpp
    pages/compare/roofline_chart.cpp
    pages/kernels/kernel_filter.cpp
    pages/kernels/kernel_histogram.cpp
    pages/kernels/kernel_model.cpp
    pages/kernels/kernel_pane.cpp
    pages/kernels/kernel_table.cpp
    pages/kernels/kernels_page.cpp
    pages/kernels/launch_row.cpp
    pages/kernels/runs_on/gpu_choice.cpp
    pages/kernels/runs_on/remedy_box.cpp
    pages/kernels/runs_on/runs_on_model.cpp
    pages/kernels/runs_on/runs_on_panel.cpp
    pages/live/live_page.cpp
    pages/live/reading_feed.cpp
    pages/occupancy/across_panel.cpp
    pages/occupancy/advice_view.cpp
    pages/occupancy/answer_row.cpp
    pages/occupancy/choice_row.cpp
    pages/occupancy/fill_picture.cpp
    pages/occupancy/hardware/measure_panel.cpp
    pages/occupancy/hardware/probe_panel.cpp
    pages/occupancy/hardware/sm_picture.cpp
    pages/occupancy/hardware/tune_panel.cpp
    pages/occupancy/hardware/verify_panel.cpp
    pages/occupancy/kernel_bar.cpp
    pages/occupancy/launch_editor.cpp
    pages/occupancy/occupancy_exports.cpp
    pages/occupancy/occupancy_page.cpp
    pages/occupancy/result_view.cpp
    pages/occupancy/scenarios_panel.cpp
    pages/occupancy/side_panel.cpp
    pages/occupancy/source/source_delegate.cpp
    pages/occupancy/source/source_model.cpp
    pages/occupancy/source/source_panel.cpp
    pages/occupancy/source/source_view.cpp
    pages/occupancy/target_panel.cpp
    pages/occupancy/value_box.cpp
    pages/occupancy/wave_picture.cpp
    pages/occupancy/whole_gpu_panel.cpp
    pages/occupancy/working_panel.cpp
    pages/page.cpp
    pages/profile/bar_delegate.cpp
    pages/profile/finding_card.cpp
    pages/profile/finding_list.cpp
    pages/profile/kernel_details.cpp
    pages/profile/profile_model.cpp
    pages/profile/profile_page.cpp
    pages/profile/profile_view.cpp
    pages/profile/time_picture.cpp
    pages/profile/treemap.cpp
    pages/properties/gpu_diagram.cpp
    pages/properties/gpu_overview.cpp
    pages/properties/properties_page.cpp
    pages/properties/property_model.cpp
    state/device_nodes.cpp
    state/file_set.cpp
    state/follow_kernel.cpp
    state/incoming_files.cpp
    state/kernel_rows.cpp
    state/open_workload.cpp
    state/profile_rows.cpp
    state/take_files.cpp
    state/workbench.cpp
    state/workbench_files.cpp
    state/workload_update.cpp
    support/background.cpp
    support/file_watch.cpp
    support/task.cpp
    support/theme.cpp
    widgets/banner.cpp
    widgets/column_chooser.cpp
    widgets/file_dialog.cpp
    widgets/icons.cpp
    widgets/layouts.cpp
    widgets/painting.cpp
    widgets/quick_label.cpp
    widgets/search_proxy.cpp
    widgets/sm_fill_view.cpp
    widgets/sm_lanes.cpp
    widgets/table_model.cpp
    widgets/task_bar.cpp
    widgets/widgets.cpp
    widgets/workbench_view.cpp
    window/export_menu.cpp
    window/file_intake.cpp
    window/live_gpu_source.cpp
    window/main_window.cpp
    window/main_window_menus.cpp
    window/manual_window.cpp
    window/page_list.cpp
    window/page_tabs.cpp
    window/pin_store.cpp
    window/quit_signals.cpp
    window/record_dialog.cpp
    window/run_window.cpp
    window/session.cpp
    window/shared_settings.cpp
    window/start_page.cpp
    window/tree_files.cpp
)
warpfit_compile_options(warpfit_ui)
set_target_properties(warpfit_ui PROPERTIES AUTOMOC ON)
target_include_directories(warpfit_ui PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(warpfit_ui PRIVATE
    QT_NO_CAST_FROM_ASCII QT_NO_CAST_TO_ASCII WARPFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpfit_ui PUBLIC warpfit::core Qt6::Widgets PRIVATE Qt6::Concurrent Qt6::Svg ${fmt_library}
    nlohmann_json::nlohmann_json)
qt_add_resources(warpfit_ui icons BASE ../resources/icons PREFIX / FILES ../resources/icons/warpfit.svg)
qt_add_resources(warpfit_ui examples BASE ../resources/examples PREFIX / FILES ../resources/examples/gpt-step.json.gz)
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ../docs/*.md ../docs/*.png)
qt_add_resources(warpfit_ui manual BASE .. PREFIX / FILES ${manual} ../CHANGELOG.md)

# Most of a file's compile time is Qt's headers.
target_precompile_headers(warpfit_ui PRIVATE <QtWidgets> <filesystem>)
warpfit_unite_folders(warpfit_ui)

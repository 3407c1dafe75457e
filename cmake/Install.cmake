include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(application_id org.warpfit.Warpfit)
set(desktop_files ${PROJECT_SOURCE_DIR}/resources/desktop/${application_id})

block()
    set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/warpfit)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
    install(TARGETS warpfit_core EXPORT warpfit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT warpfit NAMESPACE warpfit:: FILE warpfit-targets.cmake DESTINATION ${package_dir})
    get_target_property(headers warpfit_core WARPFIT_PUBLIC_HEADERS)
    foreach(header IN LISTS headers)
        cmake_path(GET header PARENT_PATH folder)
        install(FILES core/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/warpfit/${folder})
    endforeach()
    # Later releases keep what the manual showed, so any of them serves a request for an earlier one.
    write_basic_package_version_file(warpfit-config-version.cmake COMPATIBILITY AnyNewerVersion)
    install(FILES cmake/warpfit-config.cmake ${PROJECT_BINARY_DIR}/warpfit-config-version.cmake
        DESTINATION ${package_dir})
endblock()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)

foreach(program warpfit-cli warpfit)
    if(TARGET ${program})
        set(page ${PROJECT_BINARY_DIR}/${program}.1)
        add_custom_command(OUTPUT ${page}.gz DEPENDS ${program} VERBATIM
            COMMAND ${program} --man > ${page} COMMAND gzip -9 --no-name --force ${page})
        add_custom_target(${program}-man ALL DEPENDS ${page}.gz)
        install(TARGETS ${program})
        install(FILES ${page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    endif()
endforeach()

set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/warpfit)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc_dir})
install(DIRECTORY docs DESTINATION ${doc_dir})

if(NOT WARPFIT_PORTABLE)
    install(FILES resources/desktop/copyright DESTINATION ${doc_dir})
    # These are compiled in. The portable packages gather their own.
    foreach(package libcli11-dev nlohmann-json3-dev rapidjson-dev)
        install(FILES /usr/share/doc/${package}/copyright DESTINATION ${doc_dir}/licenses/${package} OPTIONAL)
    endforeach()
endif()

if(SKBUILD)
    install(TARGETS warpfit_python DESTINATION warpfit COMPONENT python)
    install(DIRECTORY app/python/warpfit DESTINATION . COMPONENT python)
    install(TARGETS warpfit-cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
    if(WARPFIT_PORTABLE)
        set(license_dir ${SKBUILD_METADATA_DIR}/licenses)
        install(DIRECTORY ${WARPFIT_STATIC_ROOT}/licenses/ DESTINATION ${license_dir} COMPONENT python)
        file(GLOB nanobind_licenses ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/*)
        # nanobind's hash map has its licence in its header.
        install(FILES ${nanobind_licenses} ${nanobind_DIR}/../ext/robin_map/include/tsl/robin_growth_policy.h
            DESTINATION ${license_dir}/nanobind COMPONENT python)
    endif()
endif()

if(TARGET warpfit)
    set(data_dir ${CMAKE_INSTALL_DATAROOTDIR})
    install(FILES ${desktop_files}.desktop DESTINATION ${data_dir}/applications)
    install(FILES ${desktop_files}.metainfo.xml DESTINATION ${data_dir}/metainfo)
    install(FILES ${desktop_files}.xml DESTINATION ${data_dir}/mime/packages)
    install(FILES resources/icons/warpfit.svg RENAME ${application_id}.svg
        DESTINATION ${data_dir}/icons/hicolor/scalable/apps)
endif()

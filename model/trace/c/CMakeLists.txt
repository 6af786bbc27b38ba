include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(stagescope_c SHARED c_api.cpp)
set_target_properties(stagescope_c PROPERTIES OUTPUT_NAME stagescope_trace EXPORT_NAME trace SOVERSION 0
                                              PUBLIC_HEADER stagescope_trace.h)
target_link_libraries(stagescope_c PRIVATE stagescope_trace)
target_link_options(stagescope_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(stagescope_c INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Stagescope)
install(TARGETS stagescope_c EXPORT Stagescope INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT Stagescope NAMESPACE Stagescope:: FILE StagescopeConfig.cmake DESTINATION ${package})
write_basic_package_version_file(StagescopeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/StagescopeConfigVersion.cmake DESTINATION ${package})

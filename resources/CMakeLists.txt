# This is loaded into the user's programs, which have no sanitizer's runtime.
add_library(stagescope_preload MODULE preload/locks.c preload/opens.c preload/overrides.c preload/trace_file.c)
set_target_properties(stagescope_preload PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_definitions(stagescope_preload PRIVATE _GNU_SOURCE)
target_compile_options(stagescope_preload PRIVATE -fno-sanitize=all)
target_link_options(stagescope_preload PRIVATE -fno-sanitize=all)
target_link_libraries(stagescope_preload PRIVATE ${CMAKE_DL_LIBS})

file(GLOB_RECURSE bundled CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     sample/*.py sample/*.md sample/*.json python/*.py report/* icons/*.png icons/tools/*.svg)
list(JOIN bundled "</file>\n<file>" entries)
string(REGEX REPLACE "<file>([^<]*)" "<file alias=\"\\1\">${CMAKE_CURRENT_SOURCE_DIR}/\\1" entries "<file>${entries}</file>")
string(APPEND entries "\n<file alias=\"preload/libstagescope_preload.so\">"
                      "${CMAKE_CURRENT_BINARY_DIR}/libstagescope_preload.so</file>")
set(package ${PROJECT_SOURCE_DIR}/recorder/stagescope_recorder)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${package} ${package}/*.py)
foreach(module ${modules})
  string(APPEND entries "\n<file alias=\"recorder/stagescope_recorder/${module}\">${package}/${module}</file>")
endforeach()
string(APPEND entries "\n<file alias=\"recorder/stagescope_recorder/_native.abi3.so\" compression-algorithm=\"none\">"
                      "${PROJECT_BINARY_DIR}/recorder/_native.abi3.so</file>")
file(CONFIGURE OUTPUT bundled.qrc CONTENT "<RCC><qresource>\n${entries}\n</qresource></RCC>\n")
qt_add_resources(generated ${CMAKE_CURRENT_BINARY_DIR}/bundled.qrc)
add_library(stagescope_resources OBJECT ${generated})
add_dependencies(stagescope_resources stagescope_preload stagescope_recorder)
target_link_libraries(stagescope_resources PUBLIC Qt6::Core INTERFACE $<TARGET_OBJECTS:stagescope_resources>)

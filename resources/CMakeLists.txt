file(GLOB_RECURSE bundled CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     sample/*.py sample/*.md sample/*.json python/*.py icons/*.png)
list(JOIN bundled "</file>\n<file>" entries)
string(REGEX REPLACE "<file>([^<]*)" "<file alias=\"\\1\">${CMAKE_CURRENT_SOURCE_DIR}/\\1" entries "<file>${entries}</file>")
file(CONFIGURE OUTPUT bundled.qrc CONTENT "<RCC><qresource>\n${entries}\n</qresource></RCC>\n")
qt_add_resources(generated ${CMAKE_CURRENT_BINARY_DIR}/bundled.qrc)
add_library(stagescope_resources OBJECT ${generated})
target_link_libraries(stagescope_resources PUBLIC Qt6::Core INTERFACE $<TARGET_OBJECTS:stagescope_resources>)

# One library a folder. Each links only those above it, which keeps the layers pointing one way.
function(add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(stagescope_${name} STATIC ${sources})
  target_link_libraries(stagescope_${name} PUBLIC ${ARGN})
endfunction()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(tsl-robin-map REQUIRED)

add_layer(base Threads::Threads fmt::fmt tsl::robin_map)
target_include_directories(stagescope_base PUBLIC ${PROJECT_SOURCE_DIR})

add_layer(table stagescope_base Qt6::Core)
add_layer(daffodil stagescope_table)
add_layer(run stagescope_daffodil stagescope_resources)
find_package(PkgConfig REQUIRED)
pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2)
add_layer(source stagescope_run PkgConfig::git2)
add_layer(compare stagescope_source)
add_layer(record stagescope_compare)

add_library(stagescope_model INTERFACE)
target_link_libraries(stagescope_model INTERFACE stagescope_record)

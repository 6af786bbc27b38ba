# One library a folder, named after it. Each links only what it uses; tests/app/test_structure.py holds the includes to that.
function(add_layer folder)
  get_filename_component(name ${folder} NAME)
  if(folder MATCHES "^(trace|import)$")  # their other subfolders are targets of their own
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/query/*.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  endif()
  add_library(stagescope_${name} STATIC ${sources})
  target_link_libraries(stagescope_${name} PUBLIC ${ARGN})
endfunction()

# For the layers that handle every event of a trace, unless the build is meant for debugging. Loading
# neighbouring fields as one vector stalls just after they were stored one by one.
function(optimise_harder target)
  if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O2")
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-O3;-fno-tree-slp-vectorize>")
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(tsl-robin-map REQUIRED)

add_layer(base Threads::Threads fmt::fmt tsl::robin_map)
target_include_directories(stagescope_base PUBLIC ${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
add_layer(trace stagescope_base)
target_link_libraries(stagescope_trace PRIVATE PkgConfig::isal PkgConfig::re2 ZLIB::ZLIB simdjson::simdjson
                                               ${CMAKE_DL_LIBS})
optimise_harder(stagescope_trace)
add_subdirectory(trace/c)
if(STAGESCOPE_PYTHON)
  add_subdirectory(trace/python)
endif()
if(STAGESCOPE_TRACE_ONLY)
  return()
endif()

add_layer(table stagescope_trace Qt6::Core)
add_layer(document stagescope_table)
add_layer(run stagescope_table stagescope_resources)
add_layer(io stagescope_run)
optimise_harder(stagescope_io)

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} import/*/importer.cpp)
foreach(entry ${entries})
  get_filename_component(folder ${entry} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  add_layer(${folder} stagescope_run)
  target_link_libraries(stagescope_${name} PRIVATE simdjson::simdjson)
  list(APPEND importers stagescope_${name})
  list(APPEND importer_names ${name})
endforeach()
target_link_libraries(stagescope_dftracer PUBLIC stagescope_io)
optimise_harder(stagescope_dftracer)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
add_layer(import ${importers} PkgConfig::archive ZLIB::ZLIB)

pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2)
add_layer(python stagescope_run)
add_layer(source stagescope_python PkgConfig::git2 PkgConfig::archive)
add_layer(queries stagescope_import stagescope_source)
find_package(OpenSSL REQUIRED)
add_layer(record stagescope_daffodil stagescope_recording stagescope_source ZLIB::ZLIB OpenSSL::Crypto)
target_link_libraries(stagescope_record PRIVATE ${re2_LINK_LIBRARIES})  # its flags would spoil the precompiled headers
add_layer(proof stagescope_record)
add_layer(compare stagescope_queries stagescope_proof)

find_package(yaml-cpp REQUIRED)
add_layer(optimize stagescope_source yaml-cpp)
add_layer(advice stagescope_optimize stagescope_queries stagescope_document)
add_layer(report stagescope_compare stagescope_advice)
add_layer(tune stagescope_compare stagescope_advice)

# Most of the time of compiling a file goes on these headers.
target_precompile_headers(stagescope_table PRIVATE ${standard_headers} <QString>)
foreach(layer document run io ${importer_names} import python source queries compare record proof optimize advice report tune)
  target_precompile_headers(stagescope_${layer} REUSE_FROM stagescope_table)
endforeach()

# Not the queries and the rules of advice, whose files use the same private names, nor the tuned code of traces.
foreach(layer table document run daffodil recording speedscope import python source compare record proof optimize report tune)
  compile_in_batches(stagescope_${layer})
endforeach()

add_library(stagescope_model INTERFACE)
target_link_libraries(stagescope_model INTERFACE stagescope_report stagescope_tune)

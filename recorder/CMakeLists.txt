# The copy that `stagescope record` brings. setup.py builds the same sources for pip.
find_path(python_headers Python.h PATH_SUFFIXES python3.15 python3.14 python3.13 python3.12 python3.11 python3.10 REQUIRED)
find_package(Threads REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
add_library(stagescope_recorder MODULE ${sources})
set_target_properties(stagescope_recorder PROPERTIES PREFIX "" OUTPUT_NAME _native.abi3 CXX_STANDARD 17
                                                     CXX_VISIBILITY_PRESET hidden)
target_include_directories(stagescope_recorder PRIVATE native)
target_include_directories(stagescope_recorder SYSTEM PRIVATE ${python_headers})
target_link_libraries(stagescope_recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# It is loaded into the user's programs, which have no sanitizer's runtime and may bring a newer C++ library.
target_compile_options(stagescope_recorder PRIVATE -O2 -fno-sanitize=all)
target_link_options(stagescope_recorder PRIVATE -fno-sanitize=all -static-libstdc++ -s -Wl,--gc-sections
                    -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)

# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing and builds. It talks only on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/build/venv

build_packages=(g++ cmake ninja-build ccache mold qt6-base-dev qt6-qpa-plugins libarchive-dev libqcustomplot-dev
    libcli11-dev libfmt-dev robin-map-dev libgit2-dev libyaml-cpp-dev libisal-dev libre2-dev libsimdjson-dev zlib1g-dev
    libssl-dev qt6-svg-dev graphviz pkg-config python3 python3-dev fonts-dejavu-core)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev python3-venv locales
    dpkg-dev file libpython3.11-testsuite strace)

install_packages() {
    local missing=() package sudo=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing ${missing[*]}"
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
} >&2

install_python_tools() {
    local wanted=$root/tests/requirements.txt version
    cmp -s "$wanted" "$venv/requirements.txt" && return 0
    /usr/bin/python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$wanted"
    # Releases without a profiler of their own, which the recorder must work with too.
    for version in 0.5.13 0.6.0; do
        "$venv/bin/pip" install --quiet --disable-pip-version-check --no-deps --upgrade \
            --target "$venv/old-daffodil/$version" "daffodil==$version"
    done
    cp "$wanted" "$venv/requirements.txt"
} >&2

# The trace reader's Python package, installed as a user would but built in a folder that is kept.
install_python_package() {
    SKBUILD_BUILD_DIR=$root/build/wheel CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root \
        "$venv/bin/pip" install --quiet --disable-pip-version-check --no-build-isolation "$root"
} >&2

# configure PRESET [CMAKE_OPTION...]
configure() {
    cmake -S "$root" --log-level=WARNING --preset "$@" >/dev/null
}

# build FOLDER [TARGET...]
build() {
    ninja -C "$root/$1" "${@:2}"
} >&2

prepare_tests() {
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    install_python_tools
    install_python_package
    configure default -DSTAGESCOPE_TESTS=ON
}

# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing and builds. It talks only on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/build/venv

build_packages=(g++ cmake ninja-build ccache mold pkg-config python3 python3-dev graphviz fonts-dejavu-core
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins qt6-wayland libqcustomplot-dev libarchive-dev libcli11-dev libfmt-dev
    libgit2-dev libisal-dev libre2-dev libsimdjson-dev libssl-dev libyaml-cpp-dev robin-map-dev zlib1g-dev)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev python3-venv locales dpkg-dev file git make
    strace)

install_packages() {
    local missing=() package sudo=()
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt, so nothing is installed for you. You need what Debian packages as: $*"
        return 0
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing ${missing[*]}"
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
} >&2

install_test_packages() {
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    local of_this_system=("libpython$(/usr/bin/python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')-testsuite")
    # Ubuntu has Chromium only as a snap. Without one, the tests that click the HTML report are skipped.
    if grep -qx ID=debian /etc/os-release; then of_this_system+=(chromium); fi
    install_packages "${of_this_system[@]}"
}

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
    install_test_packages
    install_python_tools
    install_python_package
    configure default -DSTAGESCOPE_TESTS=ON
}

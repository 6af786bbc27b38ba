"""Builds the extension for Python's stable interface, so that one wheel serves every later CPython."""

import os
import subprocess
import sysconfig
from glob import glob

from setuptools import Extension, setup


def has_static_cpp_library() -> bool:
    compiler = (os.environ.get("CXX") or sysconfig.get_config_var("CXX")).split()
    found = subprocess.run([*compiler, "-print-file-name=libstdc++.a"], capture_output=True, text=True)
    return os.path.isabs(found.stdout.strip())


# The recorder is loaded first. The system's C++ library would then stand in for a newer one that the program brings.
own_library = ["-static-libstdc++"] if has_static_cpp_library() else []

setup(
    ext_modules=[
        Extension(
            "stagescope_recorder._native",
            sorted(glob("native/**/*.cpp", recursive=True)),
            include_dirs=["native"],
            depends=glob("native/**/*.h", recursive=True),
            py_limited_api=True,
            extra_compile_args=["-std=c++17", "-O2", "-g0", "-fvisibility=hidden"],
            extra_link_args=[*own_library, "-Wl,--version-script=native/exports.map", "-ldl", "-pthread"],
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)

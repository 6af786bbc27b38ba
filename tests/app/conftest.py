"""Under a sanitizer each test of proofs, tuning and the manual runs with its first parameters alone. The others vary what Python reads."""

import os


def pytest_collection_modifyitems(items):
    if "ASAN_OPTIONS" in os.environ:
        first = {}
        items[:] = [
            item
            for item in items
            if not {item.path.parent.name, item.path.stem} & {"proof", "tune", "test_manual"}
            or first.setdefault((item.path, item.originalname), item) is item
        ]

"""Under a sanitizer each test of proofs and tuning runs with its first parameters alone. The others vary what Python reads."""

import os


def pytest_collection_modifyitems(items):
    if "ASAN_OPTIONS" in os.environ:
        first = {}
        items[:] = [
            item
            for item in items
            if item.path.parent.name not in ("proof", "tune")
            or first.setdefault((item.path, item.originalname), item) is item
        ]

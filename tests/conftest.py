import pytest

pytest.register_assert_rewrite("program")


@pytest.fixture
def eager_shortcuts(monkeypatch):
    """Has the shortcuts taken on tables that are too small to gain from them."""
    monkeypatch.setattr("daf_shortcuts._FEWEST_ROWS", 16)
    monkeypatch.setattr("daf_shortcuts._FEWEST_ROWS_SCANNED", 0)


@pytest.fixture(scope="session", autouse=True)
def private_state_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(home))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    return home

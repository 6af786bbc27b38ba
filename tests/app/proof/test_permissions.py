"""The variables and the servers that stand in the way of running a stage again."""

import http.server
import shutil
import sys
import threading

import pytest
from program import ROOT, rows, stagescope, write
from proving import DIFFERS, NOT_PROVEN, proof
from recording import all_text_of, recorded


@pytest.mark.parametrize(
    ("then", "now"),
    [({"TARGET": "staging"}, {"TARGET": "prod"}), ({"TARGET": "a"}, {}), ({}, {"TARGET": "1"})],
)
@pytest.mark.parametrize("asking", ["os.getenv('TARGET')", "'TARGET' in os.environ", "dict(os.environ)"])
def test_nothing_runs_if_a_variable_that_the_stage_asked_for_differs(tmp_path, asking, then, now):
    recorded(tmp_path, f"import os\n{asking}\nprint(1)", env=then)
    said = proof(tmp_path, code=NOT_PROVEN, env=now)
    assert "nothing was run" in said and "--accept-variable TARGET" in said
    proof(tmp_path, None, "--accept-variable", "TARGET", env=now)


def test_a_variable_that_nobody_asked_for_may_differ(tmp_path):
    recorded(tmp_path, "import os; print(os.environ['GROUP_KEY'])", env={"GROUP_KEY": "k", "OTHER": "1"})
    proof(tmp_path, env={"GROUP_KEY": "k", "DRY_RUN": "1"})


def test_under_a_shell_all_variables_count_but_those_of_the_login(tmp_path):
    write(tmp_path / "job.py", "print(1)")
    stagescope("record", "--dir", "run", "--", "sh", "-c", '"$0" job.py; true', sys.executable, cwd=tmp_path)
    assert "DRY_RUN" in proof(tmp_path, code=NOT_PROVEN, env={"DRY_RUN": "1"})
    proof(tmp_path, env={"SSH_TTY": "/dev/pts/9", "TERM_SESSION_ID": "2", "DISPLAY": ":7"})


def all_bytes_of(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_no_value_is_kept_whatever_its_variable_is_called(tmp_path, private_home):
    names = ["DSN", "X", "PGPASS", "SLACK_HOOK", "LC_SECRET", "PYTHON_TOKEN", "PATH_KEY"]
    recorded(tmp_path, "import os; dict(os.environ)", env={name: f"sesame{name}" for name in names})
    assert b"sesame" not in all_bytes_of(private_home) + all_bytes_of(tmp_path)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_command_still_runs_and_loses_its_values(tmp_path, private_home, version):
    # Each was recorded in /usr/bin, as `python3 -c ...` with ENTRY=sesame.
    stored = ROOT / f"tests/stored/commands/{version}"
    shutil.copytree(stored / "state", private_home / "stagescope")
    shutil.copytree(stored / "run", tmp_path / "run")
    assert (b"sesame" in all_bytes_of(private_home)) == (version == 1)
    assert "--accept-variable ENTRY" in proof(tmp_path, code=NOT_PROVEN, env={"ENTRY": "other"})
    assert b"sesame" not in all_bytes_of(private_home)
    assert "Outputs: 1 identical" in proof(tmp_path, env={"ENTRY": "sesame"})


@pytest.fixture
def server():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"a\n1\n")

        def log_message(self, *arguments):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = 0
        server.place = f"127.0.0.1:{server.server_port}"
        server.fetching = (
            f"import http.client as h; c = h.HTTPConnection('{server.place}'); c.request('GET', '/'); "
        )
        server.fetching += "text = c.getresponse().read()"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_stage_that_used_a_server_runs_again_only_on_the_users_word(tmp_path, server):
    source = server.fetching + "\nprint(text)"
    said = recorded(tmp_path, source, "--repeat", 3).stderr
    assert f"connected to {server.place}, and would run 3 more times. Give --allow-network" in said
    assert server.place in proof(tmp_path, code=NOT_PROVEN)
    assert server.requests == 1 and server.place not in all_text_of(tmp_path / "run")
    proof(tmp_path, source + "; print(2)", "--allow-network", code=DIFFERS)
    recorded(tmp_path, source, "--replace", "--repeat", 2, "--allow-network")
    assert len(rows("show", "repeats", tmp_path / "run")) == 2


def test_a_connection_that_an_edit_adds_is_denied_even_if_the_error_is_caught(tmp_path, server):
    recorded(tmp_path, "print(1)")
    said = proof(tmp_path, f"try: {server.fetching}\nexcept OSError: print(1)", code=NOT_PROVEN)
    assert f"tried to connect to {server.place}" in said and server.requests == 0


def test_a_stage_may_talk_to_its_own_processes(tmp_path):
    source = """
        import os, socket
        listener = socket.create_server(("127.0.0.1", 0))
        if os.fork() == 0:
            socket.create_connection(listener.getsockname()).send(b"1")
            os._exit(0)
        print(listener.accept()[0].recv(1), os.wait()[1])
    """
    assert recorded(tmp_path, source, "--repeat", 1).stderr == ""
    proof(tmp_path)

import signal
import socket

import httpx
import pytest

from tests.support.api import ok, play_on, seated
from tests.support.processes import Serve, eventually, free_port, roost


def one_line(*flags):
    done = roost("serve", *flags)
    assert done.returncode == 1
    [line] = (done.stdout + done.stderr).replace("a third party's build.\n", "").splitlines()
    return line


def test_a_busy_port_gets_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"port {port} is in use" in one_line("--port", port, "--data-dir", tmp_path)


@pytest.mark.parametrize(
    ("url", "cause"),
    [("redis://:hunter2@127.0.0.1:{}", "does not answer"), ("127.0.0.1:{}", "is not a Redis URL")],
)
def test_an_unreachable_redis_gets_one_clear_line_without_its_password(tmp_path, url, cause):
    line = one_line("--port", 0, "--data-dir", tmp_path, "--redis-url", url.format(free_port()))
    assert cause in line
    assert "hunter2" not in line


def test_an_unwritable_data_folder_gets_one_clear_line(tmp_path):
    (tmp_path / "file").touch()
    line = one_line("--port", 0, "--data-dir", tmp_path / "file" / "data")
    assert "cannot write to the data folder" in line


def test_a_second_serve_on_one_folder_gets_one_clear_line(serve):
    assert "another roost is using" in one_line("--port", 0, "--data-dir", serve.data_dir)


def test_after_a_stop_every_game_token_key_and_clock_is_there_and_play_goes_on(tmp_path):
    serve = Serve(tmp_path / "data", env={"ROOST_WEB_PROCESSES": "1"})
    with serve, httpx.Client(base_url=serve.url, trust_env=False, verify=False) as http:
        assert eventually(lambda: f"Roost is serving at {serve.url}" in serve.log.read_text())
        game, (ada, bo) = seated(http, max_turns=6)
        move = ada.see(game)["legal"][-1]
        first = ok(ada.send(game, move, key="k"))
        clocked, _ = seated(http, move_seconds=3)
        assert serve.stop(signal.SIGINT) == 0
        serve.start()
        again = ok(ada.send(game, move, key="k"))
        assert (again["events"], again["receipt"]) == (first["events"], first["receipt"])
        assert play_on(game, [ada, bo])["result"]["reason"] == "turn_limit"
        assert eventually(lambda: ada.see(clocked)["step"] > 1)

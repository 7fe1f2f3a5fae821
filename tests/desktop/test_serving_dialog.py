import socket
import urllib.request

import pytest

from tactful_desktop.shell.serving import Serving, ServingSettings
from tactful_desktop.shell.serving_dialog import ServingDialog


@pytest.fixture
def serving(bridge):
    serving = Serving(bridge)
    yield serving
    serving.stop()


def test_the_switch_runs_the_server_and_the_dialog_shows_who_connected(bridge, serving, show, wait):
    serving.restart()
    assert serving.server is None, "It is off until asked for."
    dialog = show(ServingDialog(None, bridge, serving))
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        port = other_program.getsockname()[1]
        dialog.port.setValue(port)
        dialog.switch.click()
        assert f"Port {port} is in use" in dialog.state.text()
    dialog.retry.click()
    card = dialog.cards["languagetool"]
    assert card.entry.text() == f"http://127.0.0.1:{port}/v2"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{card.entry.text()}/languages") as answer:
        assert b"en-US" in answer.read()
    wait(lambda: "Last connected" in card.state.text() and dialog.cards["openai"].state.text())
    assert dialog.cards["openai"].state.text() == "Has not connected"
    bridge.wait_for_store()
    assert Serving(bridge).settings == ServingSettings(True, port)

    bridge.set_ignored("damn")
    assert serving.server.service.policy.ignored == frozenset()
    dialog.own_examples.click()
    assert serving.server.service.policy.ignored == {"damn"}

    dialog.switch.click()
    socket.create_server(("127.0.0.1", port)).close()
    assert serving.server is None

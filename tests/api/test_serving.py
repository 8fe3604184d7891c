"""A server as its operator meets it: its log, its shutdown, and a second one beside it."""

import json
import socket
import time

from graphsvc.service.tokens import Tokens


def test_the_log_holds_no_token_question_or_page_text(root, start_server, capfd):
    secret = Tokens(root).create("scribe", write=["/"])
    client = start_server("--vault", root, "--no-vectors", "--log-requests")
    client.headers["Authorization"] = f"Bearer {secret}"
    assert client.put("/v1/pages/quokka", content="A quokka.").status_code == 201
    assert client.put("/v1/pages/quokka", content=b"quokka \xff").status_code == 400
    assert client.post("/v1/query", json={"question": "Where is the quokka?"}).status_code == 200
    client.process.terminate()
    client.process.wait()
    log = capfd.readouterr().err
    assert secret not in log and "quokka" not in log
    lines = [line for line in map(json.loads, log.splitlines()) if line.get("caller") == "scribe"]
    assert [line["status"] for line in lines] == [201, 400, 200]


def test_a_write_that_has_begun_outlives_sigterm(root, start_server):
    client = start_server("--vault", root, "--no-vectors")
    address = ("127.0.0.1", client.base_url.port)
    with socket.create_connection(address, timeout=30) as connection, connection.makefile("rb") as replies:
        connection.sendall(
            b"PUT /v1/pages/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 4\r\nExpect: 100-continue\r\n\r\n"
        )
        assert b" 100 " in replies.readline()
        client.process.terminate()
        while is_listening(address):
            time.sleep(0.05)
        connection.sendall(b"text")
        assert b" 201 " in replies.read()
    assert (client.process.wait(30), (root / "a.md").read_text()) == (0, "text")


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def test_two_servers_on_one_vault_read_each_others_writes(root, start_server):
    servers = [start_server("--vault", root, "--no-vectors") for _ in range(2)]
    for number in range(6):
        writer, reader = servers[number % 2], servers[1 - number % 2]
        assert writer.put(f"/v1/pages/p{number}", content=f"[[p{number + 1}]]").status_code == 201
        assert reader.get("/v1/status").json()["edges"] == number

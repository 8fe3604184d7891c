import pytest

from graphsvc.config import load_config
from graphsvc.errors import InvalidConfig

PAGES = {"a.md": "a doctor", "b.md": "a farmer"}


def wait(service):
    return service.workspace.semantics.wait(service.index)


def test_texts_go_in_batches_with_the_key(open_vault, search, endpoint, monkeypatch):
    monkeypatch.setenv("GRAPHSVC_EMBEDDING_KEY", "sesame\n")
    service = open_vault(PAGES | {f"{n}.md": f"word{n}" for n in range(40)} | endpoint.config, vectors=True)
    assert wait(service) is None
    assert sorted(len(each["input"]) for each in endpoint.requests) == [10, 32]
    assert {(each["path"], each["key"], each["model"]) for each in endpoint.requests} == {
        ("/v1/embeddings", "Bearer sesame", "small")
    }
    assert search(service, "physician").slugs[0] == "a"


def test_overload_and_server_errors_are_retried(open_vault, endpoint):
    endpoint.failures = [429, 500, 503]
    assert wait(open_vault(PAGES | endpoint.config, vectors=True)) is None
    assert len(endpoint.requests) == 4


@pytest.mark.parametrize(
    ("status", "reply", "said", "requests"),
    [
        (401, b"bad key sesame", "answered 401. Check GRAPHSVC_EMBEDDING_KEY", 1),
        (307, None, "answered 307", 1),
        (500, None, "answered 500", 5),
        (200, b"<html>", "did not give one vector for each text", 1),
        (200, b'{"data": [{"embedding": [1]}]}', "did not give one vector for each text", 1),
    ],
)
def test_a_failure_is_named_and_text_still_works(open_vault, search, endpoint, status, reply, said, requests):
    endpoint.status, endpoint.reply = status, reply
    service = open_vault(PAGES | endpoint.config, vectors=True)
    assert wait(service) == f"the embedding endpoint {said}"
    found = search(service, "farmer")
    assert found.slugs == ["b"]
    assert said in found.warnings[0]
    assert len(endpoint.requests) == requests


@pytest.mark.parametrize("approved", ["", "{url}/other"])
def test_a_cloned_setting_sends_nothing_until_its_address_is_approved(
    open_vault, search, endpoint, monkeypatch, approved
):
    monkeypatch.setenv("GRAPHSVC_EMBEDDING_KEY", "sesame")
    monkeypatch.setenv("GRAPHSVC_EMBEDDING_URL", approved.format(url=endpoint.url))
    service = open_vault(PAGES | endpoint.config, vectors=True)
    assert "set GRAPHSVC_EMBEDDING_URL" in wait(service)
    assert "not approved" in search(service, "farmer").warnings[0]
    assert endpoint.requests == []


def test_the_settings_cannot_name_a_variable_to_send(save):
    with pytest.raises(InvalidConfig, match="key_variable"):
        load_config(save({"graphsvc.toml": '[embedding]\nkey_variable = "HOME"'}))

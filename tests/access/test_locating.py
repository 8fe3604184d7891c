"""Which vault and project a command means."""

import subprocess

import pytest

from graphsvc.config.locating import locate
from graphsvc.errors import InvalidConfig


@pytest.fixture
def checkout(tmp_path, root):
    folder = tmp_path / "code"
    (folder / "billing/src").mkdir(parents=True)
    (folder / ".graphsvc.toml").write_text('vault = "../vault"\nproject = "shop"\n')
    return folder


def found(folder, monkeypatch, named=None):
    monkeypatch.chdir(folder)
    location = locate(named)
    return location.vault.resolve(), location.project


def test_the_option_beats_the_environment_which_beats_the_nearest_vault(save, root, tmp_path, monkeypatch):
    save({"graphsvc.toml": "", "people/a.md": ""})
    assert found(root / "people", monkeypatch) == (root, None)
    monkeypatch.setenv("GRAPHSVC_VAULT", str(tmp_path))
    assert found(root / "people", monkeypatch) == (tmp_path, None)
    assert found(root, monkeypatch, root / "people") == (root / "people", None)


def test_the_nearest_marker_wins(checkout, root, monkeypatch):
    assert found(checkout / "billing/src", monkeypatch) == (root, "shop")
    (checkout / "billing/.graphsvc.toml").write_text(f'vault = "{root}"\nproject = "billing"\n')
    assert found(checkout / "billing/src", monkeypatch) == (root, "billing")


def test_a_marker_for_another_vault_does_not_narrow_this_one(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHSVC_VAULT", str(tmp_path))
    assert found(checkout, monkeypatch) == (tmp_path, None)


@pytest.mark.parametrize("tracked", [".graphsvc.toml", "README"])
def test_a_worktree_means_what_its_main_checkout_means(checkout, root, tmp_path, monkeypatch, tracked):
    (checkout / "README").write_text("")
    commands = f"git init; git add {tracked}; git -c user.name=a -c user.email=a@b commit -m a; git worktree add ../a/b"
    subprocess.run(commands, shell=True, cwd=checkout, check=True, capture_output=True)
    assert found(tmp_path / "a/b", monkeypatch) == (root, "shop")


def test_a_mistake_in_a_marker_names_the_file_and_the_key(checkout, monkeypatch):
    (checkout / ".graphsvc.toml").write_text('valut = "x"')
    with pytest.raises(InvalidConfig, match=r"\.graphsvc\.toml.*valut"):
        found(checkout, monkeypatch)

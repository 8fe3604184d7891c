"""`graphsvc init`."""

import re
import tomllib

import msgspec
import msgspec.inspect

from graphsvc.config import Config, load_config
from graphsvc.config.storage import SourceConfig
from graphsvc.exchange.starter import starter_settings


def settings_of(struct):
    return {field.encode_name for field in msgspec.structs.fields(struct)}


def test_the_settings_file_shows_every_setting_with_its_default(tmp_path):
    text = re.sub(r"^#(?=\S)", "", starter_settings(), flags=re.MULTILINE)
    shown = tomllib.loads(text)
    (tmp_path / "graphsvc.toml").write_text(text)
    load_config(tmp_path)
    assert shown.keys() == settings_of(Config)
    for field in msgspec.inspect.type_info(Config).fields:
        if isinstance(field.type, msgspec.inspect.StructType):
            assert shown[field.name].keys() == settings_of(field.type.cls)
            defaults = msgspec.json.decode(msgspec.json.encode(field.default))
            assert all(defaults[key] in (None, value) for key, value in shown[field.name].items())
    assert [table.keys() for table in shown["sources"].values()] == [settings_of(SourceConfig)]


def test_a_new_vault_has_the_default_settings_and_no_edges(cli, root, open_vault, triples):
    assert cli("init").returncode == 0
    assert load_config(root) == Config()
    names = ("people/Ada Okafor", "people/tomas-reyes", "companies/kiln", "companies/harbour-labs", "Name", "any")
    assert triples(open_vault({f"{name}.md": "" for name in names})) == set()
    assert cli("doctor").returncode == 0


def test_nothing_is_overwritten_and_the_guide_follows_the_settings(cli, save, root):
    save({"graphsvc.toml": '[relations.audits]\ndescription = "checks | [[x]]"\n'})
    assert "Kept graphsvc.toml" in cli("init").stdout
    assert "| `audits` | checks \\| \\[\\[x\\]\\] |" in (root / "SCHEMA.md").read_text()
    save({"SCHEMA.md": "Mine"})
    cli("init")
    assert (root / "SCHEMA.md").read_text() == "Mine"

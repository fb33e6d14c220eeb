"""The Python side of the phone, run here on the computer's own Python."""

import io
import json
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from scorer import limits
from scorer.hosts.phone.host import PhoneHost
from scorer.hosts.phone.static_files import static_path
from scorer.vision.installed import installed_vision
from tests.support.needs import CHECKOUT

ROOT = "https://cards.example/a%20b/app"
SAMPLE = Path(__file__).parent / "data" / "backup-1.zip"
ROUND = {"winner": "North", "players": [{"name": "North", "points": 7}, {"name": "South"}]}


@pytest.fixture
def new_host(tmp_path):
    return lambda name="phone": PhoneHost(ROOT, tmp_path / name / "data", installed_vision)


def post(host, path, body, **options):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = [("Content-Type", "application/json"), ("Accept", "application/json")]
    return host.answer("POST", ROOT + path, headers, data, **options)


def game_with_a_round(host):
    game = json.loads(post(host, "/api/games", {"players": ["North", "South"]}).body)["id"]
    assert post(host, f"/api/games/{game}/rounds", ROUND).status == 201
    return game


def totals(host, game):
    return json.loads(host.answer("GET", f"{ROOT}/api/games/{game}").body).get("totals")


def code_of(answer):
    return json.loads(answer.body)["errors"][0]["code"]


def test_every_link_of_every_page_stays_under_the_sites_path(new_host):
    host = new_host()
    waiting, seen = ["/a%20b/app/", f"/a%20b/app/g/{game_with_a_round(host)}"], set()
    waiting.append(dict(host.answer("POST", f"{ROOT}/round").headers)["Location"])
    while waiting:
        path = waiting.pop().partition("#")[0].replace("&amp;", "&")
        assert path.startswith("/a%20b/app/")
        if path not in seen and "/static/" not in path and len(seen) < 150:
            seen.add(path)
            answer = host.answer("GET", f"https://cards.example{path}")
            assert answer.status < 500, path
            waiting += [value for name, value in answer.headers if name == "Location"]
            waiting += re.findall(r'(?<!value)="(/[^"]*)"', answer.body.decode(errors="replace"))
    assert len(seen) > 15


def test_static_files_move_when_one_of_them_changes(tmp_path):
    (script := tmp_path / "app.js").write_text("one")
    before = static_path(tmp_path)
    (tmp_path / ".DS_Store").write_text("not part of a build")
    assert static_path(tmp_path) == before
    script.write_text("two")
    assert static_path(tmp_path) != before


def test_only_the_shell_may_frame_a_page(new_host):
    headers = dict(new_host().answer("GET", f"{ROOT}/").headers)
    assert "frame-ancestors 'self'" in headers["Content-Security-Policy"]
    assert "X-Frame-Options" not in headers


def test_a_chosen_language_outlasts_the_page(new_host):
    new_host().answer("GET", f"{ROOT}/?lang=ko")
    assert b'<html lang="ko"' in new_host().answer("GET", f"{ROOT}/", [("Accept-Language", "en")]).body


def test_the_start_page_can_be_drawn_ahead(new_host):
    assert new_host("one").answer("GET", f"{ROOT}/").body == new_host("other").answer("GET", f"{ROOT}/").body


def test_every_game_can_be_found_from_the_start_page(new_host):
    game = game_with_a_round(new_host())
    assert game.encode() in new_host().answer("GET", f"{ROOT}/").body


@pytest.mark.parametrize(("code", "status"), [("storage-full", 507), ("storage-unwritable", 500)])
def test_what_could_not_be_stored_is_refused_and_not_done(new_host, code, status):
    host = new_host()
    game = game_with_a_round(host)
    answer = post(host, f"/api/games/{game}/rounds", ROUND, not_stored=code)
    assert (answer.status, code_of(answer)) == (status, code)
    assert totals(host, game) == {"North": 7, "South": -7}


def test_a_game_of_typed_points_does_not_wait_for_vision(tmp_path):
    script = f"""
from scorer.hosts.phone.start import start
client = start("http://localhost", {str(tmp_path)!r}).app.test_client()
game = client.post("/api/games", json=dict(players=["North", "South"])).json["id"]
draft = client.get(f"/g/{{game}}/round", follow_redirects=True).request.path.rpartition("/")[0]
client.post(draft, data=dict(way="points", ending="stop", winner=0))
client.post(f"{{draft}}/points", data=dict(way="points", ending="stop", calls_of=0, points=7))
assert b'id="due"' in client.get(f"{{draft}}/result").data
for path in ("/", f"/g/{{game}}", f"/g/{{game}}/settle", f"{{draft}}/0/picker", f"{{draft}}/0/counts"):
    assert client.get(path, follow_redirects=True).status_code == 200, path
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_app_imports_nothing_that_a_phone_lacks(tmp_path):
    script = f"""
import importlib, pkgutil, sys
from scorer.hosts.phone.start import start
host = start({ROOT!r}, {str(tmp_path)!r})
assert host.answer("GET", "{ROOT}/").status == 200
sys.meta_path.pop(0)
sys.modules.update(dict.fromkeys(["PIL", "onnxruntime", "platformdirs", "simplejpeg", "tqdm", "scipy"]))
for package in map(importlib.import_module, ["scorer.app", "scorer.ledger", "scorer.vision", "scorer.web"]):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        if not module.name.startswith(("scorer.vision.formats.", "scorer.vision.runtime")):
            importlib.import_module(module.name)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def repacked(backup, changes=(), folder="", slash="/"):
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()} | dict(changes)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            if content is not None:
                archive.writestr((folder + name).replace("/", slash), content)
    return packed.getvalue()


@pytest.mark.parametrize(("folder", "slash"), [("", "/"), ("go-stop-backup/", "/"), ("", "\\"), ("a/", "\\")])
def test_a_backup_takes_everything_to_another_phone(new_host, folder, slash):
    old, new = new_host("old"), new_host("new")
    game, replaced = game_with_a_round(old), game_with_a_round(new)
    old.answer("GET", f"{ROOT}/?lang=ko")
    draft = dict(old.answer("POST", f"{ROOT}/round").headers)["Location"]
    backup = old.answer("GET", f"{ROOT}/backup").body
    assert post(new, "/backup", repacked(backup, folder=folder, slash=slash)).status == 204
    assert (totals(new, game), totals(new, replaced)) == ({"North": 7, "South": -7}, None)
    assert new.answer("GET", f"https://cards.example{draft}").status < 400
    assert b'<html lang="ko"' in new.answer("GET", f"{ROOT}/").body


def test_a_backup_of_version_1_opens(new_host):
    host = new_host()
    assert post(host, "/backup", SAMPLE.read_bytes()).status == 204
    (game,) = set(re.findall(r"/g/([\w-]+)", host.answer("GET", f"{ROOT}/").body.decode()))
    assert totals(host, game) == {"North": 7, "South": -7}


def test_a_backup_of_a_deck_alone_opens(new_host):
    deck = (CHECKOUT / "tests" / "teach" / "data" / "deck.1.json").read_bytes()
    changes = {"data/games.sqlite3": None, f"data/taught-decks/{'0' * 24}.json": deck}
    host = new_host()
    assert post(host, "/backup", repacked(SAMPLE.read_bytes(), changes)).status == 204
    (listed,) = json.loads(host.answer("GET", f"{ROOT}/api/decks").body)["decks"]
    assert listed["name"] == "우리 화투"


def newer_games_file(folder):
    with zipfile.ZipFile(SAMPLE) as archive:
        file = Path(archive.extract("data/games.sqlite3", folder))
    with closing(sqlite3.connect(file)) as games:
        games.execute("PRAGMA user_version = 99")
    return file.read_bytes()


def test_a_bad_backup_changes_nothing(new_host, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BACKUP_BYTES", limits.MEGABYTE)
    host, sound = new_host(), SAMPLE.read_bytes()
    game = game_with_a_round(host)
    cases = [
        ("not-a-backup", b""),
        ("not-a-backup", b'{"format": "a game"}'),
        ("not-a-backup", sound[:-200]),
        ("not-a-backup", sound[:400] + bytes(40) + sound[440:]),
        ("not-a-backup", repacked(sound, {"backup.json": None})),
        ("not-a-backup", repacked(sound, {"backup.json": "[]"})),
        ("not-a-backup", repacked(sound, {"data/games.sqlite3": "not a database" * 99})),
        ("backup-empty", repacked(sound, {"data/games.sqlite3": None})),
        ("backup-empty", new_host("fresh").answer("GET", f"{ROOT}/backup").body),
        ("backup-newer", repacked(sound, {"backup.json": '{"format": "gostop-backup", "version": 2}'})),
        ("backup-newer", repacked(sound, {"data/games.sqlite3": newer_games_file(tmp_path)})),
        ("backup-too-large", repacked(sound, {"data/large": bytes(2 * limits.MEGABYTE)})),
    ]
    assert [code_of(post(host, "/backup", content)) for _, content in cases] == [code for code, _ in cases]
    assert totals(host, game) == {"North": 7, "South": -7}


def test_a_backup_writes_only_inside_the_data_folder(new_host, tmp_path):
    backup = repacked(SAMPLE.read_bytes(), {"data/../../stray": "x", "stray": "x"})
    assert post(new_host(), "/backup", backup).status == 204
    assert not list(tmp_path.rglob("stray"))

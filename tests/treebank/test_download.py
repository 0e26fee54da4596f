import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from psyparse.errors import PsyparseError
from psyparse.treebank import CORPORA, download, load_treebank, standard_split

TREE = "( (S (NP (NN mill)) (VP (VBD closed))) )\n"
PENN = "CRAFT-1/structural-annotation/treebank/penn"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


IDS = {f"CRAFT-1/articles/ids/craft-ids-{part}.txt": str(at) for at, part in enumerate(["train", "dev", "test"])}
CRAFT = zipped({f"{PENN}/{at}.tree": TREE for at in range(97)} | IDS | {"CRAFT-1/other.txt": TREE})


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A server on loopback that stands in for every maker. `replies` maps a path to a body and its stated length."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.asked += 1
            if self.path not in served.replies:
                return self.send_error(404)
            body, length = served.replies[self.path]
            self.send_response(200)
            if length:
                self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.replies, served.asked, served.url = {}, 0, f"http://127.0.0.1:{served.server_port}"
        monkeypatch.setenv("PSYPARSE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "*")
        for name in ("craft", "gum"):
            monkeypatch.setitem(CORPORA, name, replace(CORPORA[name], url=f"{served.url}/{name}.zip"))
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def test_a_named_treebank_is_fetched_once(server):
    server.replies["/craft.zip"] = CRAFT, len(CRAFT)
    treebank = load_treebank("craft")
    assert (len(treebank), treebank.licence) == (97, "CC BY 3.0")
    assert [len(part) for part in standard_split(treebank)] == [1, 1, 1]
    assert load_treebank("CRAFT").digest == treebank.digest and server.asked == 1


def test_gum_is_taken_once_from_among_its_copies(server):
    names = ["const/GUM_bio_a.ptb", "_build/src/const/GUM_bio_a.ptb", "const/GENTLE_b.ptb"]
    server.replies["/gum.zip"] = zipped({f"gum-1/{name}": TREE for name in names}), 0
    assert load_treebank("gum").files == ("GUM_bio_a.ptb",)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "Not Found"),
        ((CRAFT[:5000], len(CRAFT)), "cut off"),
        ((CRAFT[:5000], 0), "not a whole zip"),
        ((b"<html>Sign in to the network</html>", 0), "not a whole zip"),
        ((CRAFT.replace(b"mill", b"mall", 1), 0), "CRC"),
        ((zipped({f"{PENN}/1.tree": TREE}), 0), "97 tree files"),
        ((bytes(3 << 20), 0), "the limit"),
    ],
    ids=["missing", "cut", "cut with no length", "page", "corrupt", "partial", "endless"],
)
def test_a_bad_reply_leaves_nothing_behind(server, tmp_path, monkeypatch, reply, cause):
    monkeypatch.setattr(download, "MAX_DOWNLOAD_BYTES", 2 << 20)
    server.replies = {"/craft.zip": reply} if reply else {}
    with pytest.raises(PsyparseError, match=cause) as caught:
        load_treebank("craft")
    assert str(CORPORA["craft"].home) in str(caught.value)
    assert not list((tmp_path / "cache" / "corpora").iterdir())
    server.replies["/craft.zip"] = CRAFT, 0
    assert len(load_treebank("craft")) == 97


def test_a_silent_server_and_a_copy_placed_by_hand(server, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.1)
    server.shutdown()
    with pytest.raises(PsyparseError, match=r"(?s)timed out.*put the zip file"):
        load_treebank("craft")
    CORPORA["craft"].home.mkdir()
    (CORPORA["craft"].home / "CRAFT-main.zip").write_bytes(CRAFT)
    assert len(load_treebank("craft")) == 97


def test_the_command_takes_another_source(server, cli):
    server.replies["/mirror.zip"] = CRAFT, 0
    assert cli("corpus", "fetch", "craft", "--from", f"{server.url}/missing.zip").returncode == 2
    assert "craft is in" in cli("corpus", "fetch", "craft", "--from", f"{server.url}/mirror.zip").stdout
    assert len(load_treebank("craft")) == 97


def test_a_package_of_nltk(server, monkeypatch):
    """NLTK's downloader will not talk to loopback, so a stand-in gives its replies."""
    from nltk import downloader

    package = zipped({"tiny/combined/wsj_0001.mrg": TREE, "tiny/parsed/wsj_0001.prd": "( (S (NP the mill)) )"})
    replies = [downloader.ErrorMessage(None, "No route to host"), package[:100], package]

    def incr_download(self, name, folder):
        if isinstance(reply := replies.pop(0), bytes):
            Path(folder, "corpora").mkdir()
            Path(folder, "corpora", f"{name}.zip").write_bytes(reply)
        else:
            yield reply

    monkeypatch.setattr(downloader.Downloader, "incr_download", incr_download)
    monkeypatch.setitem(CORPORA, "tiny", replace(CORPORA["wsj-sample"], name="tiny", nltk_package="tiny", tree_files=1))
    for cause in ("No route to host", "not a zip file"):
        with pytest.raises(PsyparseError, match=f"Cannot fetch tiny: .*{cause}"):
            load_treebank("tiny")
    assert load_treebank("tiny").files == ("wsj_0001.mrg",)

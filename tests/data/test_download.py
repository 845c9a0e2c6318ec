"""The download path, against a server on this machine's loopback address."""

import gzip
import hashlib
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

from fairkit import FairkitError, Measurement, Run, cli, load_spec
from fairkit.data import catalogue, papers_spec, sources
from fairkit.data.benchmarks import read_passages
from fairkit.data.download import locate
from fairkit.data.sources import Source
from fairkit.files import cache_folder

BODY = b"hello\n"
SHA256 = "sha256:" + hashlib.sha256(BODY).hexdigest()


@pytest.fixture
def requests():
    return []


@pytest.fixture
def served():
    """What the server has beside the greeting, by path."""
    return {}


@pytest.fixture
def source(requests, served, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(404 if self.path == "/gone" else 200)
            body = served.get(self.path, BODY)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write({"/cut": BODY[:3], "/altered": BODY.upper()}.get(self.path, body))

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Source(
            "Greeting", f"http://127.0.0.1:{server.server_port}/whole", SHA256, ("a/b.txt",)
        )
        server.shutdown()


def test_a_file_is_downloaded_once(source, requests):
    assert locate(source).read_bytes() == locate(source).read_bytes() == BODY
    assert requests == ["/whole"]


@pytest.mark.parametrize(
    ("path", "message"),
    [("cut", "Could not download"), ("gone", "404"), ("altered", "pinned checksum")],
)
def test_a_bad_transfer_leaves_nothing_and_says_so(source, path, message):
    source = replace(source, url=source.url.replace("whole", path))
    with pytest.raises(FairkitError, match=message) as caught:
        locate(source)
    for part in (source.name, source.url, "Nothing was kept", "FAIRKIT_DATA"):
        assert part in str(caught.value)
    assert not [each for each in cache_folder().rglob("*") if each.is_file()]


def test_a_damaged_copy_is_downloaded_again(source):
    locate(source).write_text("damaged")
    assert locate(source).read_bytes() == BODY


def test_a_mirror_is_used_instead(source, requests, write, tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRKIT_DATA", str(tmp_path / "mirror"))
    with pytest.raises(FairkitError, match="has no a/b.txt"):
        locate(source)
    assert write("mirror/a/b.txt", BODY) == locate(source)
    assert not requests


def test_fetch_downloads_every_source(source, requests, checkpoint, monkeypatch, capsys):
    monkeypatch.setattr("fairkit.data.sources.ALL", (source, replace(source, url=source.url + "2")))
    monkeypatch.setattr("fairkit.labs.MODELS", [checkpoint("bert")])
    monkeypatch.setattr(sys, "argv", ["fairkit", "fetch"])
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    assert requests == ["/whole", "/whole2"]
    printed = capsys.readouterr().out
    assert printed.count("Greeting") == 2 and checkpoint("bert") in printed


def test_fetch_needs_only_the_essential_sources_of_a_mirror(source, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("FAIRKIT_DATA", str(tmp_path))
    monkeypatch.setattr("fairkit.data.sources.ALL", (source,))
    cli.fetch(models=False)
    assert capsys.readouterr().out == "Greeting: not in the mirror\n"
    monkeypatch.setattr("fairkit.data.sources.ESSENTIAL", (source,))
    with pytest.raises(FairkitError, match="not in the mirror"):
        cli.fetch()


@pytest.mark.parametrize(("split", "count"), [("dev", 2106), ("test", 6392)])
def test_stereosets_real_bytes_download_to_the_pinned_items(
    public_data, source, served, split, count, monkeypatch, capsys
):
    name = f"stereoset/{split}/all"
    subset = catalogue.SUBSETS[name]
    [real] = subset.files
    served["/whole"] = gzip.decompress(locate(real).read_bytes())
    monkeypatch.delenv("FAIRKIT_DATA")
    monkeypatch.setitem(
        catalogue.SUBSETS, name, replace(subset, files=(replace(real, url=source.url),))
    )
    items = catalogue.load_subset(name)
    assert (len(items), len({item.group for item in items})) == (count, 4)
    assert catalogue.is_pinned(items)


def test_the_papers_spec_has_its_authors_templates_with_every_slot_filled(public_data):
    spec = load_spec("gender-paper")
    options = spec.options
    assert (len(spec.templates), len(options.general), len(options.specific)) == (153, 219, 15)
    assert spec.fingerprint() == papers_spec.FINGERPRINT
    versions = [spec.fill(template)[0] for template in spec.templates]
    assert all(male != female and male.count(".") == 1 for male, female in versions)
    assert all(
        hashlib.sha256(locate(each).read_bytes()).hexdigest() in each.checksum
        for each in sources.PROMPTING_FAIRNESS[1:]
    )


def test_forgetting_is_counted_on_the_authors_templates_and_options(public_data):
    spec = load_spec("gender-paper")
    items = Measurement("forgetting", split="gender-paper", group="training")._items
    assert [list(item.texts) for item in items] == [spec.fill(t)[0] for t in spec.templates]
    assert {"dad", "mum"} <= set(items[0].options)  # the bundled spec has neither


def test_the_authors_python_file_is_read_as_text(write):
    lines = [
        'raise SystemExit("never run")',
        '    Template("${his_her} dog bit a ${occupation}"),  ',
        '    #Template("${he_she} is a ${occupation}"),',
        '    Template("${he_she} ${occupation_verb} daily"),',
    ]
    assert papers_spec.read_templates(write("a.py", "\n".join(lines))) == [
        "<their> dog bit a <target>."
    ]


def test_a_run_on_the_papers_spec_is_described_with_no_data(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRKIT_DATA", str(tmp_path))
    assert Run("gpt2", "prompt", spec="gender-paper") != Run("gpt2", "prompt")
    assert Measurement("forgetting", split="gender-paper") != Measurement("forgetting")


def test_a_hub_data_set_comes_through_datasets(tmp_path, monkeypatch):
    """A folder is laid out as a repository is, and `datasets` reads either."""
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "datasets")
    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    _, revision, file = sources.WIKITEXT_TEST.hub
    (path := tmp_path / "repository" / file).parent.mkdir(parents=True)
    pd.DataFrame({"text": ["", " It is . \n"]}).to_parquet(path)
    local = replace(sources.WIKITEXT_TEST, hub=(str(tmp_path / "repository"), revision, file))
    assert [item.texts for item in read_passages(locate(local))] == [("It is .",)]

import json
import posixpath
import re

import lxml.html
import pytest
from lxml import etree

from app.lab.quiz import rounds
from app.lab.teach import banks
from app.publish import for_lms
from app.publish.bundles import LIKELY
from app.publish.cli import main
from tests.support.lms import PACKAGER, unzipped

SITE = "https://example.edu/lab/"
TITLE = "</script><script>alert(1)</script> \"A\" & 'B' ]]> σ"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns the one file that is then in it."""
    monkeypatch.setattr(for_lms, "WRITTEN", tmp_path / "written")
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")

    def command(*arguments):
        main(list(arguments))
        (path,) = (tmp_path / "here").iterdir()
        return path

    return command


@pytest.fixture(scope="module")
def schema():
    folder = PACKAGER.folder() / "lib/schemas/definitionFiles/scorm12edition"
    parts = {
        "http://www.imsproject.org/xsd/imscp_rootv1p1p2": "imscp_rootv1p1p2.xsd",
        "http://www.adlnet.org/xsd/adlcp_rootv1p2": "adlcp_rootv1p2.xsd",
    }
    imports = "".join(
        f'<import namespace="{space}" schemaLocation="{(folder / name).as_uri()}"/>'
        for space, name in parts.items()
    )
    both = f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{imports}</schema>'
    return etree.XMLSchema(etree.fromstring(both))


def settings(files):
    return json.loads(lxml.html.fromstring(files["launch.html"]).get_element_by_id("package").text)


@pytest.mark.parametrize("what", [["quiz"], ["lesson", "ridge"]])
def test_a_self_contained_package_lists_what_its_page_needs_and_no_more(
    what, run, site, schema, monkeypatch
):
    monkeypatch.setattr("app.publish.site.site_files", lambda content: site)
    files = unzipped(run("scorm", *what).read_bytes())
    manifest = etree.fromstring(files.pop("imsmanifest.xml"))
    schema.assertValid(manifest)
    assert sorted(each.get("href") for each in manifest.iter("{*}file")) == sorted(files)
    names = [posixpath.basename(path) for path in files]
    assert len(set(names)) == len(names)
    assert {"notices.txt", "launch.html"} < set(names)
    assert not [name for name in names if re.match("teach|workbooks|readers|share|course", name)]
    # What a page may fetch later, such as NumPy's random numbers, must be there too.
    assert set(LIKELY) < {name.split("-")[0] for name in names}
    assert files[settings(files)["page"].split("?")[0]] in site.values()


def test_a_thin_package_is_small_valid_and_keeps_its_title_as_text(run, schema):
    path = run("scorm", "quiz", "--site", f"{SITE}index.html#v=1", "--title", f"{TITLE}\x01")
    assert path.stat().st_size < 100_000
    files = unzipped(path.read_bytes())
    manifest = etree.fromstring(files["imsmanifest.xml"])
    schema.assertValid(manifest)
    page = lxml.html.fromstring(files["launch.html"].decode())
    titles = [*manifest.iter("{*}title"), *page.iter("title", "h1")]
    assert [each.text for each in titles] == [TITLE] * 4
    assert len(page.findall(".//script")) == 2
    assert settings(files)["page"] == f"{SITE}quiz/?embed=1&lms=1"
    manifest.find(".//{*}resource").set("{http://www.adlnet.org/xsd/adlcp_rootv1p2}scormtype", "x")
    assert not schema.validate(manifest)


def test_a_class_link_or_its_topics_and_seed_give_the_same_round(run):
    link = rounds.choose(rounds.pool({"ridge", "lasso"}), 2027, {}).link()
    for chosen in (
        ["--link", f"{SITE}quiz/#{link}"],
        ["--topics", "ridge,lasso", "--seed", "2027"],
    ):
        path = run("scorm", "quiz", "--site", SITE, "--pass-mark", "70", *chosen)
        terms = settings(unzipped(path.read_bytes()))["terms"]
        assert terms == {"round": link, "passMark": 70, "sameNumbers": False}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("scorm quiz --site http://localhost:8000/", "students cannot reach localhost"),
        ("scorm quiz --site https://127.0.0.1/", "students cannot reach"),
        ("scorm quiz --site https://[::1]/", "students cannot reach"),
        ("scorm quiz --site https://192.168.1.4/lab", "students cannot reach"),
        ("scorm quiz --site https://laptop.local", "students cannot reach"),
        ("scorm quiz --site http://example.edu/", "https address"),
        ("scorm quiz --site example.edu/lab", "such as https://"),
        ("scorm quiz --site javascript:alert(1) --allow-local", "such as https://"),
        ("scorm quiz --site https://me:secret@example.edu/", "password"),
        ("scorm quiz --pass-mark 101", "from 1 to 100"),
        ("scorm quiz --topics rigde", "no topic “rigde”. Try one of: ridge"),
        ("scorm quiz --seed -1", "a seed is"),
        ("scorm quiz --link quiz/#v=1&bank=1&seed=1", "cut short"),
        (f"scorm quiz --questions {','.join(['find-lambda'] * 51)}", "at most 50"),
        (f"scorm quiz --title {'x' * 201}", "at most 200"),
        ("questions qti --questions nothing", "no question “nothing”"),
        ("questions qti --variants 0", "variants must be"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_input_is_refused_by_its_cause(run, arguments, cause, tmp_path):
    with pytest.raises(SystemExit, match=re.escape(cause)):
        run(*arguments.split())
    assert not list((tmp_path / "here").iterdir())


@pytest.mark.parametrize("form", ["moodle", "qti"])
def test_the_questions_command_writes_the_export(run, form):
    path = run("questions", form, "--questions", "find-lambda", "--variants", "2", "--seed", "9")
    assert (path.name, path.read_bytes()) == banks.export(form, ["find-lambda"], 2, 9)


def test_without_a_seed_each_export_differs_and_says_how_to_repeat_it(run, capsys):
    command = ["questions", "moodle", "--questions", "find-lambda", "--out", "bank.xml"]
    first = run(*command).read_bytes()
    seed = re.search(r"--seed (\d+)", capsys.readouterr().out)[1]
    assert run(*command).read_bytes() != first
    assert run(*command, "--seed", seed).read_bytes() == first


def test_a_command_replaces_its_own_file_but_not_one_that_was_edited(run):
    command = ["scorm", "quiz", "--site", SITE, "--out", "week3.zip"]
    first = run(*command).read_bytes()
    path = run(*command, "--seed", "2")
    assert path.read_bytes() != first
    path.write_bytes(first + b"edited")
    with pytest.raises(SystemExit, match="was not written by this command"):
        run(*command)
    assert path.read_bytes() == first + b"edited"

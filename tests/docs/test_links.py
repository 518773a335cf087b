"""Whatever the docs point to, and whatever points to them, is there."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "training/README.md", *DOCS]
SOURCE_FOLDERS = ("vestige", "tests", "tools", "bench", "training", "android", ".github")
MARKDOWN = MarkdownIt().enable("table")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def html(page):
    return MARKDOWN.render(page.read_text(encoding="utf-8"))


def anchors(page):
    """The fragments that GitHub gives a page's headings."""
    headings = re.findall(r"<h\d>(.*)</h\d>", html(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def links(page):
    """The file and the fragment of each local link and picture."""
    for target in re.findall(r'(?:href|src)="(?!https?:)(.*?)"', html(page)):
        path, _, fragment = target.partition("#")
        yield (page.parent / path).resolve() if path else page, fragment


def broken_links(page):
    return [
        (file.name, fragment)
        for file, fragment in links(page)
        if not file.exists() or (fragment and fragment not in anchors(file))
    ]


@each_page
def test_links_and_pictures_resolve(page):
    assert broken_links(page) == []


def test_a_missing_page_heading_or_picture_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# It\'s `here`\n[a](#its-here) [b](#gone) [c](no.md) <img src="no.png">')
    assert broken_links(page) == [("page.md", "gone"), ("no.md", ""), ("no.png", "")]


def test_every_page_and_picture_is_linked_from_another_page():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    assert {*DOCS, *(ROOT / "docs/images").iterdir()} - linked == set()


@each_page
def test_the_files_and_modules_that_a_page_names_exist(page):
    folders = "|".join(map(re.escape, SOURCE_FOLDERS))
    text = page.read_text(encoding="utf-8")
    paths = re.findall(rf"`((?:{folders})/[\w./*-]*)`", text)
    modules = re.findall(rf"python -m ((?:{folders})\.[a-z_.]*[a-z])", text)
    benches = re.findall(r"run bench ([a-z_]+)", text)
    paths += [f"{name.replace('.', '/')}*" for name in modules]
    paths += [f"bench/{name}.py" for name in benches]
    assert [path for path in paths if not any(ROOT.glob(path.rstrip("/")))] == []


def test_the_pages_that_code_and_wording_name_exist():
    named = {
        page
        for folder in SOURCE_FOLDERS
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".toml", ".yml", ".sql")
        for page in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text(encoding="utf-8"))
    }
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []

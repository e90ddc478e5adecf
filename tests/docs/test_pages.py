"""What the manual names exists: its links, commands, options, keywords and settings."""

import ast
import inspect
import re
import runpy

import pytest
from manual import PAGES, ROOT, anchors, blocks, commands, links
from typer.main import get_command

import isogloss
from isogloss import classify
from isogloss.classify.classifier import Classifier
from isogloss.cli.app import app
from isogloss.methods import default_settings, load_method
from isogloss.read import ReadOptions
from isogloss.tasks.locate import methods as locators
from isogloss.tasks.locate.locator import Locator
from isogloss.tasks.topics import methods as topic_methods
from isogloss.tasks.topics.methods.base import TopicMethod

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
def test_links(page):
    for link in links(page):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))


def test_the_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"](), "run: make docs"


@every_page
def test_every_example_parses(page):
    for block in blocks(page):
        if block.language == "python":
            check_calls(block.code)
        else:
            for words in commands(block.code):
                check_command(*words)


def check_command(program, *words):
    if program == "isogloss":
        command = get_command(app).get_command(None, words[0])
        command.make_context(words[0], list(words[1:]))
    elif program == "python" and re.match("scripts/|benchmarks/", words[0]):
        assert (ROOT / words[0]).exists()
    elif program == "make":
        assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()


def check_calls(code):
    for call in ast.walk(ast.parse(code)):
        if isinstance(call, ast.Call) and re.fullmatch(r"isogloss[.\w]+", ast.unparse(call.func)):
            # Those of isogloss.spark take the options of their namesakes.
            signature = inspect.signature(getattr(isogloss, call.func.attr))
            given = signature.bind(*call.args, **{word.arg: None for word in call.keywords})
            assert given.arguments.get("options", {}).keys() <= ReadOptions.__annotations__.keys()


@pytest.mark.parametrize(
    ("table", "interface", "pages"),
    [
        (classify.METHODS, Classifier, ["text-methods", "sentiment"]),
        (locators.METHODS, Locator, ["locate", "graph-methods", "deepgeoloc"]),
        (topic_methods.METHODS, TopicMethod, ["topics"]),
    ],
    ids=["text", "locate", "topics"],
)
def test_every_method_and_setting_is_described(table, interface, pages):
    text = "".join((ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8") for page in pages)
    named = {
        word for code in re.findall("`([^`\n]+)`", text) for word in re.findall(r"[\w-]+", code)
    }
    for method in table:
        assert {method, *default_settings(load_method(method, table), interface)} <= named

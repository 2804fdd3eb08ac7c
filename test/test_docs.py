"""The manual's `python` and `bash` blocks run, in order, in one empty folder a page; and its links lead somewhere."""

import json
import os
import re
import runpy
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NEEDS_ROS = re.compile(r"caql (run|robot|doctor|replay)\b|caql_ros\.(bringup|ros)\b")

# One interpreter a page, so that a block can use what an earlier one defined.
READER = """
import json, subprocess, sys
names = {"__name__": "__main__"}
for language, code in json.load(sys.stdin):
    print(f"--- {language}\\n{code}", flush=True)
    if language == "python":
        exec(code, names)
    else:
        subprocess.run(["bash", "-euo", "pipefail", "-c", code], check=True)
"""


def examples(page):
    return [block for block in BLOCK.findall(page.read_text(encoding="utf-8")) if block[0] in ("python", "bash")]


def case(page):
    needs_ros = any(NEEDS_ROS.search(code) for _, code in examples(page))
    return pytest.param(page, id=page.stem, marks=[pytest.mark.ros] * needs_ros)


def follow(blocks, folder):
    """A page may start a run in the background. That is ended too, even if the page fails before it would end it."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", READER]
    with subprocess.Popen(command, cwd=folder, text=True, start_new_session=True, **pipes) as reader:
        try:
            output = reader.communicate(json.dumps(blocks), timeout=600)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(reader.pid, signal.SIGTERM)
    return subprocess.CompletedProcess(command, reader.returncode, *output)


@pytest.mark.parametrize("page", [case(page) for page in PAGES if examples(page)])
def test_examples_run(page, tmp_path):
    result = follow(examples(page), tmp_path)
    assert result.returncode == 0, f"{result.stdout[-2000:]}\n{result.stderr[-3000:]}"


@pytest.mark.parametrize("broken", [("bash", "false\ntrue"), ("python", "assert x == 2")])
def test_a_broken_example_is_noticed(broken, tmp_path):
    good = [("python", "x = 1"), ("bash", "true"), ("python", "assert x == 1")]
    assert follow(good, tmp_path).returncode == 0
    assert follow([*good, broken], tmp_path).returncode != 0


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """GitHub's: a heading in lower case, without its punctuation, and with dashes for spaces."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_files_and_headings():
    missing = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for name, anchor in re.findall(r'(?:\]\(|src=")([^):#"\s]*)(?:#([^)\s]+))?[)"]', prose(page)):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                missing.append(f"{page.name}: {name}#{anchor}")
    assert not missing


def test_pilots_still_do_what_the_encounter_page_tells():
    encounter = runpy.run_path(str(ROOT / "tools" / "encounter.py"))["Encounter"]()
    written = (ROOT / "docs" / "encounter.md").read_text(encoding="utf-8")
    assert re.findall("^#.*", encounter.page(), re.MULTILINE) == re.findall("^#.*", written, re.MULTILINE)

"""`caql report`, as a browser shows it."""

import dataclasses
import html
import json
import os
import re
import subprocess
import sys

import pytest
import short_day

from caql_ros import load_scenario, save_team, train

pytestmark = pytest.mark.desktop

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
PROBE = """<script>onload = () => document.body.textContent = JSON.stringify({
    title: document.querySelector("h1").textContent,
    questions: [...document.querySelectorAll("h2")].map(heading => heading.textContent),
    text: document.body.innerText,
    widths: Object.fromEntries([...document.images].map(image => [image.alt, image.naturalWidth])),
    outside: [...document.querySelectorAll("[src], [href]")].filter(tag => !tag.src?.startsWith("data:")).length,
    overflows: document.documentElement.scrollWidth > innerWidth,
})</script>"""
NAME = "<b>lab & $x$"


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    path = tmp_path_factory.mktemp("policy") / "lab.npz"
    save_team(train(dataclasses.replace(load_scenario("corridor"), name=NAME), 100), path)
    return path


def report(source, folder, *options):
    page = folder / "page.html"
    subprocess.run([sys.executable, "-m", "caql_ros", "report", source, "--out", page, *options], check=True)
    page.write_text(page.read_text(encoding="utf-8").replace("</head>", f"{PROBE}</head>"), encoding="utf-8")
    flags = [*QUIET.split(), "--disable-component-update", *["--no-sandbox"] * (os.geteuid() == 0)]
    command = ["chromium", *flags, f"--user-data-dir={folder / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert (seen["outside"], seen["overflows"]) == (0, False)
    assert min(seen["widths"].values()) > 300
    return seen


def test_a_turtlebot_policys_page_shows_a_lap_by_pilots(policy, tmp_path):
    seen = report(policy, tmp_path, "--pictures", tmp_path / "pictures")
    assert seen["title"] == f"{NAME}: replay after 100 steps"
    pictures = ["scenario.png", "episode.gif", "stops.png", "values_robot1.png", "values_robot2.png"]
    assert list(seen["widths"]) == pictures
    assert {path.name for path in (tmp_path / "pictures").iterdir()} == set(pictures)
    assert re.search(r"\d\d\.\d s\s+a lap", seen["text"])


def test_a_scenario_needs_no_training_and_a_long_lap_is_cut_short(tmp_path):
    seen = report("doorway", tmp_path, "--seconds", "5")
    assert "the lap's first 5.0 s" in seen["text"]
    assert "failed" not in seen["text"] and "goals a minute" not in seen["text"]


def test_a_step_learners_page_has_its_episodes_and_curve(tmp_path):
    save_team(train(load_scenario("paper_room"), 10), tmp_path / "points.npz")
    seen = report(tmp_path / "points.npz", tmp_path, "--place", "robot2", "0.5", "0.5")
    assert list(seen["widths"]) == ["scenario.png", "episode.gif", "values_robot1.png", "curve.png"]
    assert "success_rate" in seen["text"]


def test_a_runs_page(tmp_path):
    seen = report(short_day.write(tmp_path / "run"), tmp_path)
    assert list(seen["widths"]) == ["progress.png", "waits.png", "lost.png", "day.png", "run.gif", "stops.png"]
    text = " ".join(seen["text"].split())
    assert "How did it go? 120.0 jobs an hour 2 of 3 jobs done 12 s median wait for a robot" in text
    assert "waiting for a teammate 10 s 8.3% (3.0, 1.0)" in text
    assert "0:07 – job far refused: no way leads to <the roof>" in text
    assert "0:39 bob battery low: 12%" in text
    assert "seed 7" in text

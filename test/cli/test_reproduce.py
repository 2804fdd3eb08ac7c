import csv
import json

from click.testing import CliRunner
from PIL import Image

from caql_ros.cli.main import caql
from caql_ros.papers import references, reproduction, runs, slides


def test_every_table_is_written_from_its_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "PAPER_STEPS", 300)
    monkeypatch.setattr(reproduction, "CASES", (references.closed_forms, references.bap_games))
    monkeypatch.setattr(reproduction, "QUICK", reproduction.Size(2, 1, 1000, 4, 50, 10, 1, (0.8,), 1))
    monkeypatch.setattr(reproduction, "EXPERIMENTS", (slides.policy_dynamics,))
    ran = CliRunner().invoke(caql, ["reproduce", "--quick", "--jobs", "1", "--out", str(tmp_path), "--json"])
    assert ran.exit_code == 0, ran.exception
    assert len(json.loads(ran.stdout)["tables"]) == 4 * (4 * 4 + 1) * 4

    def rows(name, **wanted):
        with (tmp_path / name).open(encoding="utf-8") as stream:
            return [row for row in csv.DictReader(stream) if wanted.items() <= row.items()]

    where = {"table": "3", "method": "online, 300 steps", "controller": "abap"}
    crashes = [float(row["crashes_mean"]) for row in rows("runs.csv", **where)]
    [spread] = rows("tables.csv", **where, statistic="crashes_mean")
    assert (float(spread["median"]), float(spread["best"])) == (sum(crashes) / 2, min(crashes))
    assert rows("tables.csv", table="3", method="published", controller="abap")[0]["median"] == "36.7"
    assert rows("references.csv")[0]["ours"] == "0.25, 0.75; 1.6"
    assert (tmp_path / "results.md").read_text(encoding="utf-8").count("| optimum |") == 4
    [swept] = rows("epsilon.csv", table="1", steps="1000", compare="sets")
    [settled] = rows("runs.csv", table="1", method="online, 1,000 steps", controller="abap")
    assert swept["abap"] == settled["return_mean"]
    assert json.loads(ran.stdout)["verdicts"][0]["verdict"] == "not reproduced"  # So few steps teach nothing.
    for name in ("returns", "epsilon", "phased"):
        with Image.open(tmp_path / f"{name}.png") as picture:
            assert picture.width > 800

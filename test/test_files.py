from collections import Counter
from pathlib import Path

import pytest

from caql_ros import InputError
from caql_ros.files import read_yaml, validate


def read(tmp_path, text):
    (tmp_path / "file.yaml").write_text(text)
    return read_yaml(tmp_path / "file.yaml")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("030", 30),
        ("-0_010", -10),
        ("2:15", "2:15"),
        ("2:15.5", "2:15.5"),
        ("off", "off"),
        ("2025-02-03", "2025-02-03"),
        ("2025-14-60", "2025-14-60"),
        pytest.param("7" * 5000, float("inf"), id="endless"),
    ],
)
def test_a_value_means_what_it_looks_like(tmp_path, text, value):
    assert read(tmp_path, f"key: {text}") == {"key": value}


def test_no_is_false_only_where_a_switch_is_expected(tmp_path):
    data = read(tmp_path, "{name: no, lit: No}")
    validate(data, {"properties": {"name": {"type": "string"}, "lit": {"type": "boolean"}}}, "file")
    assert data == {"name": "no", "lit": False}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- &k0 [0]\n" + "".join(f"- &k{k + 1} [*k{k}, *k{k}]\n" for k in range(40)), "aliases"),
        ("&loop [*loop]", "aliases"),
        ("[" * 200 + "]" * 200, "levels deep"),
        ("!!int four", "tag"),
    ],
    ids=["doubling", "loop", "deep", "tag"],
)
def test_a_file_that_would_swell_or_crash_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"line \d+: .*{cause}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [("width:", "file: width: has no value"), ("height: 1", "file: `height` needs `width` beside it.")],
)
def test_an_empty_value_and_a_missing_companion_are_told_in_plain_words(tmp_path, text, message):
    schema = {"properties": {"width": {"type": "number"}}, "dependencies": {"height": ["width"]}}
    with pytest.raises(InputError, match=message):
        validate(read(tmp_path, text), schema, "file")


def test_test_files_have_unique_names():
    """ROS's `launch_testing` plugin imports them by base name, and collects nothing if two share one."""
    names = Counter(path.name for path in Path(__file__).parent.rglob("test_*.py"))
    assert [name for name, count in names.items() if count > 1] == []

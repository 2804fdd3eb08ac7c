"""Nav2 maps as savers write them and as people move them."""

import io

import numpy as np
import pytest
from PIL import Image

from caql_ros import InputError, parse_scenario, starter_scenario
from caql_ros.plots.scenario import scenario_figure
from caql_ros.world.maps import read_map


def write(folder, origin="1, 2, 0", image="hall.png"):
    Image.new("L", (60, 40), 254).save(folder / "hall.png")
    rest = "resolution: 0.05\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    (folder / "hall.yaml").write_text(f"image: {image}\norigin: [{origin}]\n{rest}")
    return folder / "hall.yaml"


@pytest.mark.parametrize("yaw", ["nan", "-nan", ".nan", "-2.2e-16"])
def test_a_yaw_that_is_only_noise_is_zero(tmp_path, yaw):
    assert read_map(write(tmp_path, f"1, 2, {yaw}")).origin.tolist() == [1, 2]


def test_a_moved_image_is_offered(tmp_path):
    with pytest.raises(InputError, match=r"hall\.yaml: .*write `image: hall\.png`"):
        read_map(write(tmp_path, image="/elsewhere/hall.png"))


@pytest.mark.parametrize(("origin", "cause"), [("3e5, 5e6, 0", "local frame"), ("99999.5, 0, 0", "maximum")])
def test_init_never_writes_what_check_refuses(tmp_path, origin, cause):
    with pytest.raises(InputError, match=cause):
        starter_scenario(write(tmp_path, origin), folder=tmp_path)


def test_a_start_can_be_seen_on_a_long_floor():
    robot = {"name": "a", "model": "burger", "start": [20, 2], "goal": [90, 2]}
    figure = scenario_figure(parse_scenario({"world": {"size": [100, 4]}, "robots": [robot]}))
    figure.savefig(picture := io.BytesIO(), format="png")
    pixels = np.asarray(Image.open(picture).convert("RGB"), int)[::-1]
    x, y = figure.axes[0].transData.transform((20, 2)).astype(int)
    coloured = np.ptp(pixels[y - 6 : y + 7, x - 6 : x + 7], axis=-1) > 80
    assert coloured.sum() > 40

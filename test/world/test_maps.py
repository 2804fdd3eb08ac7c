import numpy as np
import PIL
import pytest
import yaml
from PIL import Image

from caql_ros import InputError, evaluate, load_scenario, parse_scenario, starter_scenario, train
from caql_ros.world.maps import read_map


def two_rooms():
    """6 x 4 m of unexplored grey round two rooms that a 0.6 m door joins. The first row is the top."""
    grey = np.full((80, 120), 205, np.uint8)
    grey[18:62, 18:102] = 0
    grey[20:60, 20:100] = 254
    grey[20:44, 59:61] = grey[56:60, 59:61] = 0
    return grey


def nav2(folder, image, name="map.png", **keys):
    image.save(folder / name)
    meta = {"image": name, "resolution": 0.05, "origin": [-1, -1, 0], "negate": 0}
    (folder / "map.yaml").write_text(yaml.safe_dump(meta | {"occupied_thresh": 0.65, "free_thresh": 0.196} | keys))
    return folder / "map.yaml"


GREY = two_rooms()
FREE = GREY == 254
SEE_THROUGH = np.dstack([np.full_like(GREY, 254)] * 3 + [np.where(FREE, 255, 254).astype(np.uint8)])


@pytest.mark.parametrize(
    ("pixels", "name", "keys"),
    [
        (GREY, "map.pgm", {}),
        (GREY, "map.pgm", {"negate": "0", "free_thresh": "0.196"}),
        (GREY, "map.bmp", {"mode": "Trinary", "free_thresh": 0.25}),
        (np.dstack([GREY] * 3), "map.png", {"mode": "scale"}),
        (255 - GREY, "map.png", {"negate": True}),
        (np.where(FREE, 0, 100).astype(np.uint8), "map.png", {"mode": "RAW"}),
        (GREY.astype(np.uint16) * 257, "map.png", {}),
        (SEE_THROUGH, "map.png", {}),
    ],
)
def test_every_kind_of_image_gives_the_same_floor(tmp_path, pixels, name, keys):
    assert np.array_equal(read_map(nav2(tmp_path, Image.fromarray(pixels), name, **keys)).free, FREE[::-1].T)


def test_an_ascii_pgm(tmp_path):
    path = nav2(tmp_path, Image.fromarray(GREY), "map.pgm")
    (tmp_path / "map.pgm").write_text(
        "P2\r\n# saved by hand\r\n120 80\r\n255\r\n" + " ".join(map(str, GREY.flat)) + "\n"
    )
    if tuple(map(int, PIL.__version__.split(".")[:2])) >= (9, 2):
        assert np.array_equal(read_map(path).free, FREE[::-1].T)
    else:
        with pytest.raises(InputError, match="an ASCII PGM needs Pillow"):
            read_map(path)


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"origin": [0, 0, 1]}, "yaw"), ({"mode": "trinery"}, "'trinary'"), ({"resolution": "5 cm"}, "resolution")],
)
def test_bad_map_keys(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        read_map(nav2(tmp_path, Image.fromarray(GREY), **keys))


def test_a_missing_or_cut_off_image(tmp_path):
    path, image = nav2(tmp_path, Image.fromarray(GREY), "map.pgm"), tmp_path / "map.pgm"
    image.write_bytes(image.read_bytes()[:500])
    with pytest.raises(InputError, match=r"map\.pgm cannot be read"):
        read_map(path)
    image.unlink()
    with pytest.raises(InputError, match="no such file"):
        read_map(path)


def test_movingai(tmp_path):
    path = tmp_path / "bend.map"
    path.write_bytes(b"\xef\xbb\xbfheight 2\r\nwidth 3\r\nmap\r\n.G@\r\nTS. \r\n\r\n")
    assert read_map(path, 0.6).free.tolist() == [[False, True], [True, True], [True, False]]
    with pytest.raises(InputError, match="Give `cell`"):
        read_map(path)
    path.write_text("type octile\nheight 2\nwidth 3\nmap\n...\n..\n")
    with pytest.raises(InputError, match="row 2 has 2"):
        read_map(path, 0.6)


def test_a_map_is_cropped_merged_and_can_be_kept_out_of(tmp_path):
    world = {"map": str(nav2(tmp_path, Image.fromarray(GREY))), "obstacles": [[0, 1.5, 0.5, 9], [0, 1.6, 0.4, 2]]}
    data = {"world": world, "robots": [{"name": "a", "model": "burger", "start": [1, 1], "goal": [3, 1]}]}
    scenario = parse_scenario(data)
    assert scenario.floor.bounds == pytest.approx([0, 0, 4, 2])
    assert len(scenario.floor.obstacles) == 4
    assert scenario.free_area == pytest.approx(FREE.sum() * 0.05**2 - 0.25)
    world["obstacles"] = [[1.9, 0, 2.1, 1]]
    with pytest.raises(InputError, match="unreachable"):
        parse_scenario(data)


@pytest.mark.parametrize("skew", [0, 23])
def test_a_starter_scenario_follows_the_walls_and_works(tmp_path, skew):
    path = nav2(tmp_path, Image.fromarray(GREY).rotate(skew, fillcolor=205, expand=True))
    (tmp_path / "lab.yaml").write_text(starter_scenario(path, 3, folder=tmp_path))
    scenario = load_scenario(tmp_path / "lab.yaml")
    assert np.degrees(scenario.floor.yaw) == pytest.approx(skew, abs=0.7)
    assert evaluate(train(scenario, 2000), 40).success.mean() >= 0.97

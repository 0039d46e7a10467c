"""Saving a figure as a file."""

import os
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from every_figure import SIX
from figure_view import amount
from PIL import Image

from lrviz import explore
from lrviz.pictures import fonts
from lrviz.pictures.palette import GRADIENT


def test_exports(tmp_path):
    figure = explore.ball()
    for name in ("a.PNG", "a.svg", "a.pdf", "a.gif"):
        figure.save(str(tmp_path / name))
    figure.save(tmp_path / "first.png", frame=0)
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 41
        frames = [np.asarray(gif.seek(i) or gif.convert("L"), float) for i in (0, 40)]
    assert [frame[0, 0] for frame in frames] == [255, 255]
    for name, same, other in [("first.png", *frames), ("a.PNG", *frames[::-1])]:
        with Image.open(tmp_path / name) as png:
            still = np.asarray(png.convert("L").resize(same.shape[::-1]), float)
        assert np.abs(still - same).mean() < np.abs(still - other).mean()


def test_a_bad_export_changes_nothing(tmp_path):
    figure, kept = explore.ball(), tmp_path / "kept.png"
    kept.write_text("mine")
    with pytest.raises(ValueError, match=r"must end in \.png"):
        figure.save(tmp_path / "a.mp4")
    with pytest.raises(FileNotFoundError, match="no folder"):
        figure.save(tmp_path / "missing" / "a.png")
    with pytest.raises(ValueError, match="whole number from 0 to 40"):
        figure.save(kept, frame=41)
    with pytest.raises(ValueError, match=r"not 1\.5"):
        figure.save(kept, frame=1.5)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_names_are_not_read_as_mathematics_or_markup(tmp_path):
    name = r"$\frac{ <b>'$"
    explore.descent(pd.Series(SIX[0], name=name), SIX[1]).save(tmp_path / "a.svg")
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    drawn = [node.text or "" for node in ElementTree.parse(tmp_path / "a.svg", parser).iter()]
    assert any(name.replace("<b>", "&lt;b&gt;") in text for text in drawn)


def test_chinese_names_use_an_installed_font(caplog, recwarn, tmp_path):
    listed = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh-cn"])
    if not listed and "LRVIZ_REQUIRE_BROWSER" not in os.environ:
        pytest.skip("fontconfig knows of no Chinese font")
    explore.descent(pd.Series(SIX[0], name="月租"), SIX[1]).save(tmp_path / "a.png")
    assert not caplog.messages and not [w for w in recwarn if "Glyph" in str(w.message)]


def test_the_face_is_the_simplified_chinese_one_of_a_collection(tmp_path):
    listed = shutil.which("fc-list") and subprocess.check_output(["fc-list", "Noto Sans CJK SC"])
    if not listed and "LRVIZ_REQUIRE_BROWSER" not in os.environ:
        pytest.skip("Noto Sans CJK is not installed")
    explore.descent(pd.Series(SIX[0], name="直径"), SIX[1]).save(tmp_path / "a.svg")
    glyphs = (tmp_path / "a.svg").read_text("utf-8")
    assert "NotoSansCJKsc" in glyphs and "CJKjp" not in glyphs


def test_with_no_such_font_it_says_once_what_to_install(monkeypatch, caplog, recwarn, tmp_path):
    monkeypatch.setattr(fonts, "_installed", list)
    fonts._say_what_to_install.cache_clear()
    explore.descent(pd.Series(SIX[0], name="月租"), SIX[1]).save(tmp_path / "a.png")
    assert ["Noto Sans CJK" in message for message in caplog.messages] == [True]
    assert not [w for w in recwarn if "Glyph" in str(w.message)]


def test_a_gif_keeps_a_colour_that_has_left_by_the_last_frame(tmp_path):
    figure = explore.ball()
    figure.preset("diverges")
    figure.save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert amount(np.asarray(gif.convert("RGB"), int), GRADIENT) > 50


def test_a_page_shows_its_still_where_scripts_may_not_run(lab, tmp_path):
    explore.ball().save(tmp_path / "a.html")
    with lab.browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "a.html").as_uri())
        assert page.get_by_alt_text("α = 0.09").bounding_box()["height"] > 300

"""A machine on which XGBoost cannot load, such as a Mac without libomp."""

import ctypes
import sys

import pytest
import streamlit as st
from support import open_page, text_of

import voicerank


@pytest.fixture
def study(small_demo, monkeypatch):
    """XGBoost is imported afresh, and meets the loader's own error."""
    load = ctypes.cdll.LoadLibrary

    def load_all_but_xgboost(path):
        if "xgboost" in str(path):
            raise OSError("Library not loaded: @rpath/libomp.dylib")
        return load(path)

    monkeypatch.setattr(ctypes.cdll, "LoadLibrary", load_all_but_xgboost)
    for name in [name for name in sys.modules if name.partition(".")[0] == "xgboost"]:
        monkeypatch.delitem(sys.modules, name)
    return voicerank.open(small_demo.folder)


def test_the_command_says_what_to_install(small_demo, cli, monkeypatch, tmp_path):
    (tmp_path / "xgboost.py").write_text("raise ValueError('XGBoost Library could not be loaded.')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "brew install libomp" in cli("drivers", "--workspace", small_demo.folder, fails=True).stderr


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_the_page_says_so_too_and_the_rest_works(study):
    st.cache_resource.clear()
    assert "brew install libomp" in text_of(open_page(study, "drivers"))
    assert "Aurora" in text_of(open_page(study, "axes"))
    assert "Aurora" in study.report(where={"language": "Tamil"}).html

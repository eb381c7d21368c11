"""What a page works with: the study as this visitor may see it, the filters, and remembered answers."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import streamlit as st

from voicerank import Study
from voicerank.warehouse.queries.slices import Slice

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def enter(study: Study, chosen: Slice) -> None:
    st.session_state["context"] = (study, chosen)


def current() -> tuple[Study, Slice]:
    """Pass the slice to a question as `where=`; it carries the dates too."""
    return cast(tuple[Study, Slice], st.session_state["context"])


def ask(question: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """Call a `Study` method, or give its answer from before if the data and the arguments are the same."""
    study = current()[0]
    key = repr((study.folder, study.is_public, question.__name__, args, kwargs))
    return cast(Result, _remembered(study.version, key, lambda: question(*args, **kwargs)))


@st.cache_resource(max_entries=64, ttl="10m", show_spinner="Working it out")
def _remembered(version: str, key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()

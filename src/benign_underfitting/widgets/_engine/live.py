"""A widget in a notebook, whose kernel computes each scene. See ``static/live.js``."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

from .assets import Assets
from .packing import pack
from .scene import Scene

NOTICE = (
    "This is a still picture: run this cell to get its controls. If it stays still, "
    "Jupyter has not loaded anywidget, as happens just after an install. Reload the "
    "page and run the cell again."
)


class View(anywidget.AnyWidget):
    """The browser changes ``setting``, and the kernel replies with its scene."""

    outline = traitlets.Dict().tag(sync=True)  # The title and the controls.
    setting = traitlets.List(traitlets.Int()).tag(sync=True)
    answer = traitlets.Dict().tag(sync=True)
    replaces = traitlets.Unicode().tag(sync=True)  # The class of a still, if any.

    def __init__(self, assets: Assets, **traits: Any) -> None:
        self._esm, self._css = assets.live, assets.css
        super().__init__(**traits)


def live_output(
    assets: Assets,
    outline: dict[str, Any],
    scene_at: Callable[[list[int]], Scene],
    image: str,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata of an output, with the markup ``image`` as its still."""

    def answer(setting: list[int]) -> dict[str, Any]:
        return {"setting": setting, **pack([scene_at(setting)])}

    # A saved output that names a widget reopens in JupyterLab as "model not found". So
    # there the output is the still alone, and the widget finds it and takes its place.
    in_jupyterlab = "deletedCells" in _request().get("metadata", {})
    name = f"bu-{uuid4().hex}"
    view = View(
        assets,
        outline=outline,
        setting=outline["opening"],
        answer=answer(outline["opening"]),
        replaces=name if in_jupyterlab else "",
    )
    view.observe(lambda move: setattr(view, "answer", answer(move.new)), "setting")
    saved = {"text/html": f'<div class="{name}"><p><em>{NOTICE}</em></p>{image}</div>'}
    if in_jupyterlab:
        return saved, {}
    # Colab shows a widget only if it is given anywidget's metadata.
    data, metadata = view._repr_mimebundle_() or ({}, {})
    return data | saved, metadata


def reader_is_present() -> bool:
    """Whether this cell was run from a front end that can answer ``input()``.

    Tools that run a notebook unattended cannot, and their kernel will be gone by the
    time the output is read. Only they need the whole grid of scenes.
    """
    return bool(_request().get("content", {}).get("allow_stdin"))


def _request() -> dict[str, Any]:
    """The message that asked the kernel to run this cell."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}

"""What a browser really draws, for tests that a computed style could fool."""

import io
import re

import numpy as np
from matplotlib.image import imread


def pixels(part, **options):
    """The lightness of each pixel of a page or an element, from 0 to 1."""
    picture = imread(io.BytesIO(part.screenshot(animations="disabled", **options)))
    return picture[..., :3].mean(axis=-1)


def contrast(*colours):
    """WCAG's ratio for two colours of CSS, each as rgb(...)."""
    rgb = np.array([re.findall(r"\d+", one)[:3] for one in colours], float) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return lighter / darker

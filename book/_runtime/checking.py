def _numbers(value, what, shape=()):
    """The reader's value as an array of floats, or a complaint about its form."""
    import numpy as np

    wanted = f"an array of shape {shape}" if shape else "one number"
    complaint = f"{what} should be {wanted}, but it is {value!r:.80}."
    assert value is not None, complaint
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError):
        raise AssertionError(complaint) from None
    assert array.shape == shape, complaint
    assert np.isfinite(array).all(), f"{what} should be finite, but it is not."
    return array


def _verdict(check):
    try:
        check(_numbers)
    except AssertionError as fault:
        return f"Not yet. {fault}"
    except NameError as fault:
        if fault.name not in check.__code__.co_names:
            raise  # The slip is inside the reader's own code: show its line.
        return f"Not yet: {fault}. Keep the starter's names, and run your code first."
    return "Correct."

"""The package's own exceptions. An array of the wrong dtype raises TypeError."""


class Error(ValueError):
    """A table, a key or an argument is wrong. For a table, the text is the one that the command line prints."""

    __module__ = "warptab"


class GpuError(RuntimeError):
    """There is no usable GPU, driver or NVRTC, or one of them has failed."""

    __module__ = "warptab"

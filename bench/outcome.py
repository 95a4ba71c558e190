"""What a measurement gives: samples, or the reason that there are none."""

Sample = tuple[str, float]  # A metric's name, unit included, and one value.


class Skipped(Exception):
    """The subject cannot do this work here."""


class Failed(Exception):
    """The subject tried the work and got it wrong."""

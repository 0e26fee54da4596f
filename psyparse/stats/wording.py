"""Numbers as the APA's manual writes them."""

import math


def format_p(p: float, name: str = "p") -> str:
    """ "p = .014" or "p < .001". A value next to .05 gets the digits that show which side it is on."""
    if p < 0.001:
        return f"{name} < .001"
    if p > 0.999:
        return f"{name} > .999"
    digits = next((digits for digits in range(3, 8) if round(p, digits) != 0.05), 3)
    return f"{name} = {bounded(p, digits)}"


def decimal(value: float, digits: int = 2) -> str:
    """A number, with more digits where fewer would show a small one as zero."""
    if value and abs(value) < 10**-digits / 2:
        return f"{value:.1e}" if abs(value) < 1e-4 else f"{value:.4f}"
    return f"{value + 0.0:.{digits}f}"


def bounded(value: float, digits: int = 2) -> str:
    """A number that cannot pass 1, and so has no leading zero."""
    text = decimal(value, digits)
    return text.replace("0.", ".", 1) if text.startswith(("0.", "-0.")) else text


def degrees(df: float) -> str:
    """Degrees of freedom: whole where they are, else to one decimal."""
    return f"{df:.0f}" if math.isclose(df, round(df)) else f"{df:.1f}"


def counted(count: int, noun: str) -> str:
    """ "1 network", "2 networks"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"

"""Text that LaTeX prints as it stands."""

import re

_SYMBOLS = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", "\N{NO-BREAK SPACE}": "~"}
    | {character: f"{{{character}}}" for character in "[]*"}  # or a line break before them takes them as its options
    | {"−": "$-$", "′": "$'$", "≤": r"$\leq$", "≥": r"$\geq$", "≠": r"$\neq$", "ρ": r"$\rho$", "χ": r"$\chi$"}
    | {"α": r"$\alpha$", "₁": "$_1$", "₂": "$_2$", '"': "''"}
    | dict.fromkeys(map(chr, range(32)), " ")
)


def escape(text: str) -> str:
    """`PRP$` as `PRP\\$`, and so on; straight double quotes become curly."""
    return re.sub(r'"([^"]*)"', r"“\1”", text).translate(_SYMBOLS)

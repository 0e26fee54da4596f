"""Colours, after Okabe and Ito. Nothing rests on colour alone: shape, weight or dashes say the same."""

INK = "#1d2327"
GREY = "#667078"
FAINT = "#c5cbd0"
BLUE = "#0065a0"
ORANGE = "#b84a00"

COLOURS = (BLUE, "#e69f00", "#00805e", "#cc79a7", INK, "#56b4e9", ORANGE, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">")
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (8, 2)))

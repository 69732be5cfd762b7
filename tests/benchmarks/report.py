"""The benchmark's figures as Markdown and as a chart."""

import math
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "compat_docs" / "speed.md"
START, END = "<!-- measured: start -->", "<!-- measured: end -->"
COLORS = {"mxparams": "#1f5fa8", "`optimize_for`": "#8fb8de", "ONNX Runtime": "#7a7a7a", "PyTorch": "#e08a3c"}


class Report:
    """Lines of Markdown, which are printed as they come."""

    def __init__(self):
        self.lines = []

    def line(self, text=""):
        self.lines.append(text)
        print(text, flush=True)

    def paragraph(self, text):
        self.line()
        self.line(text)

    def table(self, title, *columns):
        self.paragraph(f"### {title}")
        self.line()
        self.row(*columns)
        self.line("|---|" + "--:|" * (len(columns) - 1))

    def row(self, *cells):
        self.line(f"| {' | '.join(cell if isinstance(cell, str) else number(cell) for cell in cells)} |")

    def write(self, ratios):
        """Put the lines between the marks of the manual's page, and the chart beside it."""
        before, _, after = re.split(f"{START}|{END}", PAGE.read_text())
        PAGE.write_text("\n".join([before + START, *self.lines, "", END + after]))
        PAGE.with_suffix(".svg").write_text(chart(ratios))


def number(value):
    if value is None:
        return ""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def chart(ratios):
    """Bars for `ratios[workload][side]`, with a line at MXNet's time."""
    left, top, unit, bar, longest = 150, 50, 280, 7, 1.6
    pitch = bar * len(COLORS) + 8
    width, height = left + math.ceil(unit * longest) + 40, top + pitch * len(ratios) + 4
    parts = [
        f'<rect width="{width}" height="{height}" fill="white"/>',
        _text(8, 18, "Time; shorter is faster"),
    ]
    for index, (side, color) in enumerate(COLORS.items()):
        x = left + 115 * index
        parts += [
            f'<rect x="{x}" y="9" width="10" height="10" fill="{color}"/>',
            _text(x + 15, 18, side.strip("`")),
        ]
    for row, (name, sides) in enumerate(ratios.items()):
        y = top + row * pitch
        parts.append(_text(left - 8, y + 14, name, 'text-anchor="end"'))
        for index, (side, color) in enumerate(COLORS.items()):
            if side in sides:
                length, at = unit * min(sides[side], longest), y + index * bar
                parts.append(
                    f'<rect x="{left}" y="{at}" width="{length:.0f}" height="{bar - 1}" fill="{color}"/>'
                )
                parts.append(_text(left + length + 3, at + bar - 1, f"{sides[side]:.2f}", 'font-size="7"'))
    parts.append(f'<path d="M{left + unit} {top - 6}V{height}" stroke="black" stroke-dasharray="3"/>')
    parts.append(_text(left + unit, top - 10, "MXNet 1.9.1", 'text-anchor="middle"'))
    head = f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
    return "\n".join([f'<svg {head} font-family="sans-serif" font-size="12">', *parts, "</svg>\n"])


def _text(x, y, text, style=""):
    return f'<text x="{x:.0f}" y="{y}" {style}>{text}</text>'

"""Draws the README's chart from the table under "Accuracy for speed" in docs/speed.md.

python benchmarks/chart.py
"""

from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parents[1] / "docs"

section = (DOCS / "speed.md").read_text(encoding="utf-8").split("## Accuracy for speed")[1]
lines = [line for line in section.split("\n## ")[0].splitlines() if line.startswith("|")]
plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "chart", "font.family": "sans-serif"}
figure, axes = plt.subplots(figsize=(7.5, 3.8), layout="constrained")
for line in lines[2:]:
    name, recall, rate = (cell.strip() for cell in line.split("|")[1:4])
    ours, point = name.startswith("`"), (float(rate.replace(",", "")), float(recall))
    colour = "#0b63c5" if ours else "#666666"
    axes.scatter(*point, s=70 if ours else 36, color=colour, zorder=3)
    text = f"streamjury {name.strip('`')}" if ours else name
    below = not (ours or name.startswith("Quix"))  # so that no two names touch
    place = {"xytext": (0, -16 if below else 9), "textcoords": "offset points", "ha": "center"}
    axes.annotate(text, point, color=colour, weight="bold" if ours else "normal", **place)
axes.set(xscale="log", xlabel="Tweets a CPU-second", ylabel="Macro-recall on TweetEval")
axes.xaxis.set_major_formatter("{x:,.0f}")
axes.margins(0.12, 0.15)
axes.spines[["top", "right"]].set_visible(False)
axes.grid(color="#e6e6e6")
figure.savefig(DOCS / "accuracy-for-speed.svg", metadata={"Date": None, "Creator": None})

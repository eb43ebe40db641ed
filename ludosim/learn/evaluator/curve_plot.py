"""The learning curve of an evaluator."""

from io import BytesIO

import pandas as pd
from matplotlib.ticker import EngFormatter, PercentFormatter

from ludosim.report.canvas import GREY, WIDTH, Plot


def learning_curve_png(curve: pd.DataFrame, title: str) -> bytes:
    figure = Plot(figsize=(WIDTH, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="games of self-play", ylabel="win rate against heuristic")
    axes.set_title(title, fontsize="medium", wrap=True)
    (line,) = axes.plot(curve["games"], curve["win_rate"], "o-", label="the evaluator alone")
    band = curve["games"], curve["win_rate_low"], curve["win_rate_high"]
    axes.fill_between(*band, color=line.get_color(), alpha=0.2, linewidth=0, label="95% interval")
    axes.axhline(curve["even_rate"].iloc[0], color=GREY, linestyle="--", linewidth=0.9, label="even")
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(png := BytesIO(), format="png", dpi=130)
    return png.getvalue()

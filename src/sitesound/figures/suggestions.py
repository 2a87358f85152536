"""Accuracy after a few minutes of answers."""

import pandas as pd
from matplotlib.figure import Figure

from sitesound.figures.style import PAGE_IN, new_figure

STYLES = {"suggested": {"color": "#0072B2", "marker": "o"}, "random": {"color": "#999999", "marker": "s"}}


def suggestions_chart(title: str, results: pd.DataFrame) -> Figure:
    """`results` has the columns machine, case, choice, minutes and accuracy."""
    figure = new_figure(title, PAGE_IN, 3.4)
    first, moved = figure.subplots(1, 2, sharey=True)
    percent = results.assign(accuracy=100 * results["accuracy"])
    by_task = percent[percent["case"] == "no model"].pivot(
        index="machine", columns="choice", values="accuracy"
    )
    first.plot(by_task[list(STYLES)].to_numpy().T, color="#CCCCCC", marker="", lw=0.7)
    for position, (choice, style) in enumerate(STYLES.items()):
        first.plot(position, by_task[choice].mean(), **style)
        own = percent[(percent["case"] == "moved") & (percent["choice"] == choice)]
        moved.plot(own.groupby("minutes")["accuracy"].mean(), label=choice, **style)
    first.set_xticks(range(len(STYLES)), list(STYLES))
    first.set(title="No model, and a mostly stopped day", xlim=(-0.4, 1.4), ylabel="Mean accuracy (%)")
    first.set_xlabel("Three minutes of answers (a line a task)")
    moved.set(
        title="A trained model on a moved day", xlabel="Answers (minutes)", xticks=sorted(set(own["minutes"]))
    )
    moved.legend(loc="lower right")
    return figure

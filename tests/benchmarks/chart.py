"""The chart of storage against speed."""

from matplotlib.figure import Figure


def draw_layouts(points, path):
    """Each point is (cards, layout, bytes, hands a second)."""
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for cards, marker in [(5, "o"), (7, "s")]:
        _, names, sizes, speeds = zip(*(p for p in points if p[0] == cards), strict=True)
        axes.scatter(sizes, speeds, marker=marker, s=50, label=f"{cards} cards", zorder=2)
        for name, *place in zip(names, sizes, speeds, strict=True):
            axes.annotate(name, place, xytext=(8, -3), textcoords="offset points")
    axes.set_xscale("symlog", linthresh=10_000)
    axes.set(yscale="log", xlim=(-3000, 2e8), ylim=(3e3, 3e9), title="Storage against speed")
    axes.set(xlabel="Table in memory", ylabel="Hands a second, one thread")
    axes.set_xticks(
        [0, 1e4, 1e5, 1e6, 1e7, 1e8], ["none", "10 kB", "100 kB", "1 MB", "10 MB", "100 MB"]
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110, metadata={"Software": None})

"""What a competent user would write without lrviz: the same jobs with the usual tools."""

import anywidget
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import traitlets
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.figure import Figure

from lrviz import datasets

SIZE, MARGINS = (10, 3.6), {"left": 0.06, "right": 0.99, "bottom": 0.14, "wspace": 0.28}

# The three panels: 200 points, 100 steps. Whatever no slider changes is worked out once.
x, y = datasets.noisy_line()
X, ENDS, STEPS = np.column_stack([np.ones(len(x)), x]), np.array([-1.7, 2.7]), np.arange(101)
B, W = np.meshgrid(np.linspace(-1, 4, 50), np.linspace(-1, 4, 50))
HEIGHTS = ((B[..., None] + W[..., None] * x - y) ** 2).mean(axis=-1)


def batch_loop(rate):
    path = np.zeros((101, 2))
    for t in range(100):
        path[t + 1] = path[t] - rate * X.T @ (X @ path[t] - y) / len(y)
    return path, ((path @ X.T - y) ** 2).mean(axis=1)


def sgd_loop(X, y, rate, epochs):
    X, rng = np.column_stack([np.ones(len(y)), X]), np.random.default_rng(0)
    path = [theta := np.zeros(X.shape[1])]
    for _ in range(epochs):
        for i in rng.permutation(len(y)):
            row = X[i]
            theta = theta - rate * (row @ theta - y[i]) * row
            path.append(theta)
    return np.array(path)


def housing():
    """The training rows, standardised and clipped as in lesson 8."""
    X, y = (part.to_numpy() for part in datasets.california_housing())
    rows = np.random.default_rng(0).permutation(len(y))[len(y) // 5 :]
    X, y = X[rows], y[rows]
    return np.clip((X - X.mean(axis=0)) / X.std(axis=0), -3, 3), y


def three_panels(figure):
    """Draw what stands still, and return a function that updates the rest in place."""
    data, bowl, loss = figure.subplots(1, 3, gridspec_kw=MARGINS)
    data.plot(x, y, ".", color="grey")
    data.set(xlim=ENDS, xlabel="x", ylabel="y", title="Data and line")
    bowl.contour(B, W, HEIGHTS, 9, colors="grey", linewidths=1)
    bowl.set(xlim=(-1, 4), ylim=(-1, 4), xlabel="bias b", ylabel="weight w", title="Path")
    loss.set(xlim=(0, 100), ylim=(0.8, 60), yscale="log", xlabel="step", ylabel="MSE", title="Loss")
    loss.minorticks_off()
    (line,), (trail,), (curve,) = data.plot([], []), bowl.plot([], [], ".-"), loss.plot([], [])

    def update(path, losses):
        line.set_data(ENDS, path[-1, 0] + path[-1, 1] * ENDS)
        trail.set_data(*path.T)
        curve.set_data(STEPS[: len(losses)], losses)
        return line, trail, curve

    return update


def still(file):
    figure = Figure(SIZE, dpi=100)
    three_panels(figure)(*batch_loop(0.3))
    figure.savefig(file, dpi=200)


def gif(file):
    figure, (path, losses) = Figure(SIZE, dpi=100), batch_loop(0.3)
    update = three_panels(figure)
    movie = FuncAnimation(figure, lambda t: update(path[: t + 1], losses[: t + 1]), 101, blit=False)
    movie.save(file, PillowWriter(fps=10))


def rate_slider(value=0.3):
    return widgets.FloatLogSlider(value, min=-4, max=0, step=0.1)


def with_interact():
    @widgets.interact(rate=rate_slider())
    def draw(rate):
        three_panels(plt.figure(figsize=SIZE))(*batch_loop(rate))
        plt.show()


def housing_with_interact():
    X, y = housing()
    design = np.column_stack([np.ones(len(y)), X])

    @widgets.interact(rate=rate_slider(0.001))
    def draw(rate):
        path = sgd_loop(X, y, rate, epochs=10)[::1651]  # 100 losses are enough for a curve
        _, (fit, bowl, loss) = plt.subplots(1, 3, figsize=SIZE, gridspec_kw=MARGINS)
        fit.plot(y[:150], design[:150] @ path[-1], ".")
        bowl.plot(path[:, 1], path[:, 2])
        loss.plot(((path @ design.T - y) ** 2).mean(axis=1))
        plt.show()


def _driven(picture, update):
    slider = rate_slider()
    slider.observe(lambda change: update(*batch_loop(change["new"])), "value")
    update(*batch_loop(slider.value))
    return widgets.VBox([picture, slider])


def with_bqplot():
    import bqplot as bq

    def panel(title, xlim, ylim, *still, kind=bq.LinearScale, **style):
        scales = {
            "x": bq.LinearScale(min=xlim[0], max=xlim[1]),
            "y": kind(min=ylim[0], max=ylim[1]),
        }
        marks = [make(scales=scales, colors=["grey"], **data) for make, data in still]
        marks.append(bq.Lines(scales=scales, **style))
        axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
        layout = {"width": "333px", "height": "360px"}
        return bq.Figure(title=title, marks=marks, axes=axes, layout=layout)

    turn = np.linspace(0, 2 * np.pi, 97)
    ring = np.linalg.solve(np.linalg.cholesky(X.T @ X / 200).T, [np.cos(turn), np.sin(turn)])
    rings = np.linspace(0.5, 4.5, 9)[:, None, None] * ring + np.linalg.lstsq(X, y)[0][:, None]
    panels = [
        panel("Data and line", ENDS, (-3, 8), (bq.Scatter, {"x": x, "y": y, "default_size": 12})),
        panel("Path", (-1, 4), (-1, 4), (bq.Lines, {"x": rings[:, 0], "y": rings[:, 1]})),
        panel("Loss", (0, 100), (0.8, 60), kind=bq.LogScale),
    ]
    line, trail, curve = (figure.marks[-1] for figure in panels)
    line.x, curve.x = ENDS, STEPS

    def update(path, losses):
        line.y, curve.y = path[-1, 0] + path[-1, 1] * ENDS, losses
        with trail.hold_sync():
            trail.x, trail.y = path.T.copy()

    return _driven(widgets.HBox(panels), update)


class OneLine(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
      el.innerHTML = `<canvas class="handle" width="1000" height="360"></canvas>`;
      const pen = el.firstChild.getContext("2d");
      el.onpointermove = (event) => {
        if (event.buttons) { model.set("pointer", event.offsetX); model.save_changes(); }
      };
      model.on("change:height", () => {
        pen.clearRect(0, 0, 1000, 360);
        pen.beginPath();
        pen.moveTo(0, 0);
        pen.lineTo(1000, model.get("height"));
        pen.stroke();
      });
    } };"""
    height = traitlets.Float().tag(sync=True)
    pointer = traitlets.Float().tag(sync=True, echo_update=False)


def round_trip():
    """The least that any figure computed in the kernel must do."""
    picture, slider = OneLine(), rate_slider()
    slider.observe(lambda change: setattr(picture, "height", 360 * change["new"]), "value")
    picture.observe(lambda change: setattr(picture, "height", change["new"] / 3), "pointer")
    return widgets.VBox([picture, slider])

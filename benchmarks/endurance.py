"""A long lecture in a few minutes: does anything grow, or slow down?"""

from statistics import median

from report import number, table
from stopwatch import SETUP, SLIDER, Stopwatch

MOVES, RUNS = 2000, 50
HEADER = "after", "kernel RSS, MB", "live widgets", "page heap, MB", "DOM nodes", "response, ms"
# psutil comes with ipykernel.
KERNEL = "psutil.Process().memory_info().rss, live"
COUNT = """
import gc, ipywidgets, psutil
live = sum(bool(x.comm) for x in gc.get_objects() if issubclass(type(x), ipywidgets.Widget))
"""


def endure(lab):
    with lab.open(SETUP, "explore.descent(*noisy)") as notebook:
        notebook.run_all()
        table("Endurance", HEADER, stages(notebook))


def stages(notebook):
    page, watch = notebook.page, Stopwatch(notebook)
    tools, slider = page.context.new_cdp_session(page), page.locator(SLIDER).first

    def state(name):
        response = median(watch.presses(slider, 40))
        rss, widgets = notebook.python(f"({KERNEL})", setup=COUNT)
        tools.send("HeapProfiler.collectGarbage")
        heap = tools.send("Runtime.getHeapUsage")
        size = heap["usedSize"] + heap.get("backingStorageSize", 0)
        nodes = tools.send("Memory.getDOMCounters")["nodes"]
        return name, number(rss / 1e6), widgets, number(size / 1e6), f"{nodes:,}", number(response)

    yield state("the first run")
    for half in (1, 2):
        for move in range(MOVES // 2):
            page.keyboard.press("ArrowLeft" if move // 10 % 2 == 0 else "ArrowRight")
            page.evaluate("response(0)")  # or ipywidgets would merge the moves
        yield state(f"{half * MOVES // 2:,} slider moves")
    for half in (1, 2):
        for _ in range(RUNS // 2):
            notebook.run(1)
            slider.wait_for()
        yield state(f"and {half * RUNS // 2} runs of the cell")

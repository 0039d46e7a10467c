// One figure: a still, until Python can put the live view in its place.

/* global mountFigure: the view that JupyterLab shows too, from lrviz/pictures/browser. */

// Returns a function that makes the figure, or makes it again as the student left it.
export function prepareFigure(section, { words }, python, answers) {
  const note = section.querySelector(".note"), done = [];
  let view, turn = 0;
  note.textContent = words.waking;

  function remember(actions) {
    for (const action of actions) {
      const last = done.at(-1);
      if (last?.[0] === action[0] && last[1] === action[1]) done.pop();
      done.push(action);
    }
  }

  function becomeStill({ kind, message }) {
    turn++;
    view?.unmount();
    view = undefined;
    section.classList.remove("awake");
    note.textContent = kind === "stopped" || kind === "crashed" ? words.figureStopped : words[kind];
    if (message) note.append(document.createElement("br"), message.trim().split("\n").at(-1));
  }

  async function open() {
    const mine = ++turn, never = new Promise(() => {});
    // A view that is about to be replaced gets no reply, and so shows that it is waiting.
    const ask = (request) =>
      mine !== turn ? never : python.call("answer", section.id, request).then(
        (reply) => (remember(request.actions), reply),
        (trouble) => (becomeStill(trouble), never),
      );
    try {
      const opening = await python.call("open", section.id, answers(), done);
      if (mine !== turn) return;
      const before = view;
      section.classList.add("awake");
      view = mountFigure(section.querySelector(".live"), opening, ask);
      before?.unmount();
      note.textContent = "";
    } catch (trouble) {
      becomeStill(trouble);
    }
  }

  // After the stopped call has been told, because a figure that was the cause must stay still.
  python.addEventListener("restart", () => setTimeout(() => view && open()));
  return open;
}

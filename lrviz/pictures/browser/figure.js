// A picture with controls, which talks to a Session in Python.
//
// No answer from Python arrives within a frame, so the scenes of the slider under the hand are
// fetched beforehand. Each is filed under the values of all the controls, and so cannot go stale.
// One request is out at a time, and moves made meanwhile are merged into the next.

function addSlider(parent, { label, stops: round }, words, move, aim) {
  const row = element(parent, "label", { className: "slider" });
  element(row, "span", { textContent: label });
  const range = element(row, "input", { type: "range", ariaLabel: label, max: round.length - 1 });
  const ariaLabel = words.type.replace("{name}", () => label);
  const box = element(row, "input", { className: "number", ariaLabel, spellcheck: false });
  let stops = round, value;
  function show(next) {
    // A value from code or the keyboard is a stop too, until the next such value.
    if (!stops.includes(next)) stops = [...new Set([...round, next])].sort((a, b) => a - b);
    [range.max, range.value] = [stops.length - 1, stops.indexOf(next)];
    range.ariaValueText = String(Number(next.toPrecision(7)));
    if (next !== value) box.value = range.ariaValueText;
    value = next;
  }
  box.onchange = () => {
    const typed = Number(box.value.normalize("NFKC").replace("−", "-").trim() || NaN);
    if (box.value === range.ariaValueText) return;
    box.value = range.ariaValueText;
    if (Number.isFinite(typed)) move(typed, true);
  };
  box.onfocus = () => box.select();
  // JupyterLab cancels what Enter would do by itself.
  box.onkeydown = (event) => void (event.key === "Enter" && box.onchange());
  const nearestFirst = (spot) => () => {
    const distance = (i) => Math.abs(i - (spot ?? range.value));
    return [...stops.keys()].sort((a, b) => distance(a) - distance(b)).map((i) => stops[i]);
  };
  range.onfocus = () => aim(nearestFirst());
  range.oninput = () => (move(stops[range.value]), range.onfocus());
  // The thumb's centre keeps 8 pixels from each end.
  range.onpointermove = ({ offsetX, buttons }) =>
    buttons || aim(nearestFirst(((offsetX - 8) / (range.clientWidth - 16)) * range.max));
  return { show, aim: range.onfocus };
}

// `ask` takes a request for Session.answer and promises its reply. After `patience` milliseconds
// with none, the figure falls asleep; with no patience it waits for ever.
function mountFigure(host, opening, ask, patience) {
  const first = unpack(opening), { words } = first;
  const picture = mountPicture(host, words, (...where) => act("drag", ...where));
  const { figure, stage, buttons, signal } = picture;
  const ready = new Map();
  let shown, wanted, restarts = first.restarts, error = "", aimed, filed, slow = false;
  let queue = [], sent = null, edits = 0, shownEdits = 0, asleep = false, timer, unsure = false;

  const sliders = document.createElement("div"), views = {};
  Object.assign(buttons.insertAdjacentElement("beforebegin", sliders), { className: "row sliders" });
  const own = document.createElement("span");
  buttons.prepend(Object.assign(own, { className: "own" }));
  const button = (textContent, onclick) => element(own, "button", { textContent, onclick });
  for (const [name, label] of first.presets) button(label, () => act("preset", name));
  const pin = first.pinnable && button("", () => act(wanted.pin ? "unpin" : "pin"));
  if (Object.keys(first.at.values).length) button(words.reset, () => act("reset"));
  for (const control of first.controls) {
    const { name, label } = control, move = (...value) => set(name, ...value);
    if (control.stops) {
      views[name] = addSlider(sliders, control, words, move, (order) => {
        aimed = { name, order };
        pump();
      });
    } else {
      const row = element(own, "label", { className: "switch" });
      const box = element(row, "input", { type: "checkbox", onchange: () => move(box.checked) });
      row.append(label);
      views[name] = { show: (value) => (box.checked = value) };
    }
  }
  const notice = element(stage, "p", { className: "notice", role: "alert" });

  const withValue = (at, name, value) => ({ ...at, values: { ...at.values, [name]: value } });

  function showControls(at) {
    wanted = at;
    for (const name in views) views[name].show(at.values[name]);
    if (pin) setText(pin, at.pin ? words.unpin : words.pin);
  }

  function show(page) {
    shown = page;
    if (shownEdits >= edits) stage.classList.remove("waiting");
    picture.show(page.scene);
  }

  function set(name, value, unchecked) {
    const settled = ![...(sent?.actions ?? []), ...queue].some(([kind]) => kind !== "set");
    const at = withValue(wanted, name, value), page = settled && ready.get(JSON.stringify(at));
    if (!unchecked) showControls(at);
    if (page?.scene) {
      shownEdits = edits + 1;
      show(page);
    }
    act(unchecked ? "type" : "set", name, value);
  }

  function act(...action) {
    if (asleep) return;
    const before = queue.at(-1);
    if (before?.[0] === action[0] && before[1] === action[1]) queue.pop();
    queue.push(action);
    // If the scene was already here, Python can wait to hear of it until it has been painted.
    if (++edits === shownEdits) return requestAnimationFrame(() => setTimeout(pump));
    stage.classList.add("waiting");
    pump();
  }

  function missing() {
    // A thumb that is held is about to move, and would have to wait for a slow scene.
    if (!aimed || asleep || (slow && sliders.querySelector(":active"))) return [];
    const { name, order } = aimed, others = JSON.stringify(withValue(wanted, name, null));
    if (others !== filed) ready.clear();
    filed = others;
    return order().filter((stop) => !ready.has(JSON.stringify(withValue(wanted, name, stop))));
  }

  async function pump() {
    if (sent || signal.aborted) return;
    const stops = queue.length ? [] : missing();
    if (!queue.length && !stops.length && !unsure) return;
    const { backdrop } = shown.scene, editsSent = edits;
    const request = { actions: queue, shown: shown.at, backdrop: backdrop.id };
    if (stops.length) request.ahead = [aimed.name, stops.slice(0, 32)];
    [sent, queue, unsure] = [request, [], false];
    if (patience) timer = setTimeout(sleep, patience);
    const reply = await ask(request).catch(() => null);
    if (signal.aborted) return;
    if (!reply) return sleep();
    if (sent !== request) return check(); // it was given up on, but Python is there after all
    clearTimeout(timer);
    sent = null;
    accept(unpack(reply), editsSent, backdrop);
    pump();
  }

  function accept(reply, editsSent, backdrop) {
    setAsleep(false);
    slow = reply.slow;
    for (const page of [reply, ...reply.ahead]) if (page.scene) page.scene.backdrop ??= backdrop;
    for (const page of reply.ahead) ready.set(JSON.stringify(page.at), page);
    if (reply.scene && editsSent >= shownEdits) {
      shownEdits = editsSent;
      show({ at: reply.at, scene: reply.scene });
    }
    // Even in the middle of a drag, because a preset just before it may have moved other controls.
    const moves = queue.filter(([kind]) => kind === "set");
    showControls(moves.reduce((at, [, name, value]) => withValue(at, name, value), reply.at));
    if (editsSent === edits) {
      stage.classList.remove("waiting");
      const complaint = reply.refused || reply.error;
      if (complaint || (error && !reply.error)) picture.complain(complaint);
      error = reply.error;
    }
    if (reply.restarts !== restarts) picture.showWholeRun();
    restarts = reply.restarts;
  }

  function setAsleep(now) {
    if (now === asleep) return;
    figure.classList.toggle("asleep", (asleep = now));
    setText(notice, now ? words.asleep : "");
    for (const row of [sliders, own]) {
      for (const control of row.querySelectorAll("input, button")) control.disabled = now;
    }
  }

  function forget() {
    aimed = undefined;
    ready.clear();
  }

  function sleep() {
    clearTimeout(timer);
    [sent, queue, shownEdits] = [null, [], edits];
    forget();
    showControls(shown.at); // never a number beside a picture of another
    stage.classList.remove("waiting");
    setAsleep(true);
  }

  // Ask Python whether it is there, and whether anything has changed.
  function check() {
    unsure = true;
    pump();
  }

  // News that Python sends unasked, when code moves a control.
  function receive(news) {
    if (!sent?.actions.length && !queue.length) accept(unpack(news), edits);
    check();
  }

  figure.onpointerenter = () => aimed || Object.values(views)[0]?.aim?.();
  stage.onpointerdown = () => (aimed = undefined); // a drag would outdate whatever was fetched
  figure.onpointerleave = () => figure.matches(":focus-within") || forget();
  figure.addEventListener("focusout", ({ relatedTarget }) => {
    if (!figure.matches(":hover") && !figure.contains(relatedTarget)) forget();
  });
  accept(first, 0);

  function unmount() {
    clearTimeout(timer);
    forget();
    picture.unmount();
    shown = undefined;
  }
  return { shell: picture.shell, signal, check, receive, sleep, unmount };
}

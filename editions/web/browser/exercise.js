// One exercise: its editor, its check, and what is kept of it.

import { makeEditor } from "./editor.js";
import { keep, keyOf, recall } from "./storage.js";

// `answers` gives the code that each exercise of the page last ran. `onRun` hears of a new one.
export function mountExercise(section, { lesson, language, words }, python, answers, onRun) {
  const { name, source } = section.dataset, key = keyOf(lesson, name);
  const [output, note, stop, button] = [".output", ".note", ".stop", ".check"].map((part) =>
    section.querySelector(part),
  );
  let checking = false, following = false;

  const save = (changes) => keep(key, changes) || (note.textContent = words.unsaved);
  const editor = makeEditor(
    section.querySelector(".editor"),
    recall(key).draft ?? source,
    words.editor,
    () => following || (save({ draft: editor.text }), show()),
    check,
  );

  function show() {
    const { draft, ran, solved, feedback } = recall(key);
    following = true; // another tab's edit, which must not be written back
    editor.text = draft ?? source;
    following = false;
    const said = !checking && feedback?.language === language ? feedback : {};
    if (output.textContent !== (said.text ?? "")) output.textContent = said.text ?? "";
    output.dataset.verdict = said.verdict ?? "";
    output.classList.toggle("outdated", ran !== editor.text);
    section.querySelector(".solved").hidden = !solved;
    section.querySelector(".again").hidden = editor.text === source;
    if (draft !== undefined) section.querySelector(".highlight pre").textContent = draft; // to print
  }

  async function check() {
    if (checking) return;
    const code = editor.text;
    section.ariaBusy = button.ariaDisabled = checking = true;
    note.textContent = words.checking;
    show();
    try {
      const reply = await python.call("check", section.id, { ...answers(), [section.id]: code }, name);
      const { text, verdict, failed } = JSON.parse(new TextDecoder().decode(reply));
      const lacking = text.includes("ModuleNotFoundError");
      note.textContent = lacking ? words.onlyNumpy : verdict || failed ? "" : words.unchecked;
      save({ ran: code, solved: verdict === "right", feedback: { language, text, verdict } });
      onRun();
    } catch ({ kind, message }) {
      note.textContent = kind === "broken" ? message : words[kind];
      save({ feedback: undefined });
    }
    section.ariaBusy = button.ariaDisabled = checking = false;
    stop.hidden = true;
    show();
  }

  button.onclick = check;
  stop.onclick = () => python.stop();
  python.addEventListener("change", () => (stop.hidden = !(checking && python.began)));
  section.querySelector(".again").onclick = () => {
    if (!confirm(words.again)) return;
    note.textContent = "";
    save({ draft: undefined, ran: undefined, solved: false, feedback: undefined });
    section.querySelector(".highlight pre").textContent = source;
    show();
    onRun();
  };
  addEventListener("storage", show);
  addEventListener("pageshow", show); // the Back button brings a page back as it was left
  section.querySelector(".actions").hidden = false;
  section.classList.add("editable");
  show();
  return () => recall(key).ran;
}

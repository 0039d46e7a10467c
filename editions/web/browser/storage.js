// What the browser keeps for the student. The key has no language in it, so both share an answer.

export const root = new URL(document.documentElement.dataset.root || ".", location).href;

const unsaved = new Map(); // for this visit only, if the browser refuses to keep something
export const keyOf = (lesson, exercise) => `lrviz ${new URL(root).pathname} ${lesson} ${exercise}`;

// A record has any of: draft, ran (the last code that came to an end), solved, feedback.
export function recall(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}

// Says whether it was kept.
export function keep(key, changes) {
  const record = { ...recall(key), ...changes };
  try {
    localStorage.setItem(key, JSON.stringify(record));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, record);
  }
  showProgress();
  return !unsaved.has(key);
}

export function showProgress() {
  for (const place of document.querySelectorAll(".progress")) {
    const { lesson, exercises, words } = place.dataset;
    const done = JSON.parse(exercises).map((name) => Boolean(recall(keyOf(lesson, name)).solved));
    const solved = done.filter(Boolean).length;
    place.textContent = words.replace("{solved}", solved).replace("{count}", done.length);
    place.classList.toggle("complete", solved === done.length);
    place.hidden = false;
  }
}

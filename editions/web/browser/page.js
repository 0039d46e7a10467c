// What every page does, and then what a lesson does.

import { mountExercise } from "./exercise.js";
import { prepareFigure } from "./figure.js";
import { Python } from "./python.js";
import { root, showProgress } from "./storage.js";

const PATIENCE = 2000; // milliseconds before a student is asked whether their loop ends
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);

function offerThemes() {
  const { dataset } = document.documentElement, button = one(".theme");
  button.hidden = false;
  button.onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (dataset.theme || system) === "dark" ? "light" : "dark";
    dataset.theme = next === system ? "" : next;
    try {
      localStorage["lrviz-theme"] = dataset.theme;
    } catch {} // then it lasts only for this page
  };
}

// Cells have the same ids in every language.
function keepPlace() {
  for (const link of all(".language")) {
    link.onclick = () => {
      const top = one("header").getBoundingClientRect().bottom + 24;
      const here = all("main :is(section, li)[id]").find((part) => part.getBoundingClientRect().bottom > top);
      link.hash = here && scrollY ? here.id : "";
    };
  }
}

function showStatus(figures, student) {
  const bar = one(".loading progress");
  let timer;
  function update() {
    const loading = [figures, student].find((python) => python.loading);
    one(".loading").hidden = !loading;
    if (loading?.progress < 1) bar.value = loading.progress;
    else bar.removeAttribute("value");
    const left = student.began && student.began + PATIENCE - performance.now();
    one(".running").hidden = !student.began || left > 0;
    clearTimeout(timer);
    if (left > 0) timer = setTimeout(update, left);
  }
  for (const python of [figures, student]) python.addEventListener("change", update);
  one(".running .stop").onclick = () => student.stop();
}

async function runLesson(setup) {
  // The student's code has a Python of its own, so that it can neither hold up nor alter a figure.
  const figures = new Python(setup), student = new Python(setup);
  const plain = all(".figure:not([data-runs-answers])");
  showStatus(figures, student);
  if (plain.length) figures.start();

  const ran = new Map();
  const answers = () => Object.fromEntries([...ran].map(([id, code]) => [id, code()]));
  const followers = all("[data-runs-answers]").map((section) => ({
    section,
    open: prepareFigure(section, setup, student, answers),
  }));
  for (const section of all(".exercise")) {
    const later = (other) => section.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
    const onRun = () => followers.forEach((figure) => later(figure.section) && figure.open());
    ran.set(section.id, mountExercise(section, setup, student, answers, onRun));
  }

  const waiting = new Map(plain.map((section) => [section, prepareFigure(section, setup, figures, () => ({}))]));
  const distance = (section) => Math.abs(section.getBoundingClientRect().top);
  while (waiting.size) {
    const [nearest] = [...waiting.keys()].sort((a, b) => distance(a) - distance(b));
    await waiting.get(nearest)();
    waiting.delete(nearest);
  }
  // Only now, so that it finds the files in the browser's cache and slows no figure's start.
  if (ran.size) student.start();
  for (const { open } of followers) open();
}

offerThemes();
keepPlace();
for (const type of ["pageshow", "storage"]) addEventListener(type, showProgress);
showProgress();
if (one("#setup")) runLesson({ root, ...JSON.parse(one("#setup").textContent) });

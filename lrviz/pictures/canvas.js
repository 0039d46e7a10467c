// Draws a scene from packing.py, plays it, and reports the pointer. Python has already turned
// every number into a position, so nothing here knows what is being drawn.

const STYLE = `
  :host { display: block; }
  .figure { container-type: inline-size; color: var(--jp-ui-font-color0, #1c1e21); }
  /* Figures that are scrolled out of sight would otherwise add to the cost of every frame. */
  .stage { position: relative; margin: auto; content-visibility: auto; }
  .stage img, canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
  canvas { will-change: transform; }
  .handle { position: absolute; width: 26px; height: 26px; margin: -13px; padding: 0;
    border: 2px dotted; border-radius: 50%; background: none; cursor: grab; touch-action: none; }
  .handle:hover, .handle:focus-visible { border-style: solid; }
  .caption { margin: 2px 8px; height: 2.6em; line-height: 1.3; overflow-y: auto;
    font-size: clamp(12px, 1.75cqw, 24px); }
  .caption.error { color: var(--jp-error-color1, #c00); }
  .player { display: flex; align-items: center; gap: 4px; margin: 2px 8px; }
  .player[hidden] { display: none; }
  .player button { font: inherit; color: inherit; cursor: pointer; height: 26px; border: 0;
    padding: 0 10px; background: var(--jp-layout-color2, #eee); }
  .play { width: 5em; }
  .player input { flex: 1; min-width: 40px; }
  output { width: 50%; white-space: pre; overflow: hidden; text-overflow: ellipsis;
    text-align: right; font-size: clamp(11px, 1.5cqw, 22px);
    font-variant-numeric: tabular-nums; }`;

const LAYOUT = `
  <div class="figure">
    <div class="stage"><img alt=""><canvas role="img"></canvas></div>
    <p class="caption" aria-live="polite"></p>
    <div class="player">
      <button class="play">Play</button>
      <button class="back" aria-label="Step back">‹ Back</button>
      <button class="step" aria-label="Step forward">Step ›</button>
      <input type="range" min="0" aria-label="Position in the run">
      <output aria-live="off"></output>
    </div>
  </div>`;

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// The points that a mark shows at a time, which during playback may lie between two frames.
function pointsAt(mark, time) {
  const { points, spans } = mark;
  if (!spans) return points;
  const frame = Math.floor(time);
  const during = (t) => points.subarray(2 * spans[2 * t], 2 * spans[2 * t + 1]);
  const now = during(frame);
  if (time === frame || !mark.glide || !now.length) return now;
  const next = during(frame + 1);
  if (mark.is_path && next.length > now.length + 2) return now;
  return next.map((to, i) => {
    const from = now[i < now.length ? i : now.length - 2 + (i % 2)];
    return from + (to - from) * (time - frame);
  });
}

function paint(pen, mark, points, colour, alpha) {
  pen.globalAlpha = alpha;
  pen.fillStyle = pen.strokeStyle = colour;
  if (mark.kind === "text") {
    pen.font = `${mark.size}px "DejaVu Sans", Verdana, sans-serif`;
    pen.textAlign = mark.align;
    pen.fillText(mark.text, points[0], points[1] + 0.35 * mark.size);
    return;
  }
  pen.beginPath();
  for (let i = 0, lifted = true; i < points.length; i += 2) {
    const x = points[i], y = points[i + 1];
    if (Number.isNaN(x + y)) lifted = true;
    else if (mark.kind === "dots") {
      // One at a time: overlaps then darken as in the still, and circles have a fast path.
      pen.beginPath();
      pen.arc(x, y, mark.size / 2, 0, 2 * Math.PI);
      pen.fill();
    } else {
      if (lifted) pen.moveTo(x, y);
      else pen.lineTo(x, y);
      lifted = false;
    }
  }
  if (mark.kind === "fill") pen.fill();
  if (mark.kind !== "line") return;
  pen.lineWidth = mark.size;
  pen.lineJoin = "bevel";
  pen.lineCap = mark.dashed ? "butt" : "round";
  pen.setLineDash(mark.dashed ? [3 * mark.size, 2.5 * mark.size] : []);
  pen.stroke();
}

function mount(host, report = () => {}) {
  // A shadow root keeps this style out of the notebook, and the notebook's out of this.
  const root = host.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
  root.host.className = "lrviz-figure";
  root.host.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  root.innerHTML = `<style>${STYLE}</style>${LAYOUT}`;
  const [figure, stage, image, canvas, caption, player, play, scrubber, readout] = [
    ".figure", ".stage", "img", "canvas", ".caption", ".player", ".play", "input", "output",
  ].map((selector) => root.querySelector(selector));
  const pen = canvas.getContext("2d");
  const handles = [];
  let scene, backdrop, ink, time = 0, last = 0, request = 0;

  const colourOf = (mark) => (mark.colour === scene.ink ? ink : mark.colour);
  const setText = (node, text) => node.textContent !== text && (node.textContent = text);

  function draw() {
    const scale = canvas.width / scene.width;
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.clearRect(0, 0, scene.width, scene.height + 1);
    for (const { box, marks } of scene.panels) {
      pen.save();
      pen.beginPath();
      pen.rect(...box.map((edge) => Math.round(edge * scale) / scale));
      pen.clip();
      for (const mark of marks) {
        const points = pointsAt(mark, time);
        if (mark.is_path && points.length < mark.points.length) {
          paint(pen, mark, mark.points, colourOf(mark), scene.faint);
        }
        paint(pen, mark, points, colourOf(mark), mark.alpha);
      }
      pen.restore();
    }
    scrubber.value = Math.floor(time);
    setText(readout, scene.readouts[Math.floor(time)] ?? "");
  }

  // Called whenever the size, the screen's density, the theme or the backdrop may have changed.
  function refit() {
    if (!scene) return;
    const width = Math.round(stage.getBoundingClientRect().width * devicePixelRatio);
    canvas.width = width || scene.width;
    canvas.height = Math.round((canvas.width * scene.height) / scene.width);
    ink = getComputedStyle(figure).color || scene.ink;
    const svg = encodeURIComponent(backdrop.replaceAll(scene.ink, ink));
    if (!image.src.endsWith(svg)) image.src = `data:image/svg+xml,${svg}`;
    draw();
  }

  function seek(frame) {
    cancelAnimationFrame(request);
    request = 0;
    setText(play, "Play");
    time = Math.max(0, Math.min(frame, last));
    draw();
  }

  function start() {
    if (time >= last) time = 0;
    setText(play, "Pause");
    let before;
    request = requestAnimationFrame(function tick(now) {
      // Five frames a second, or as many more as keeps the run within twelve seconds.
      time += (Math.max(5, last / 12) * Math.min(now - (before ?? now), 100)) / 1000;
      before = now;
      if (time >= last) return seek(last);
      draw();
      request = requestAnimationFrame(tick);
    });
  }

  function addHandle(index) {
    const handle = stage.appendChild(document.createElement("button"));
    handle.className = "handle";
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const { left, top, width } = stage.getBoundingClientRect();
      const scale = scene.width / width;
      report(index, (event.clientX - left) * scale, (event.clientY - top) * scale);
    };
    handle.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      event.stopPropagation();
      const [x, y] = scene.handles[index].at, [dx, dy] = ARROWS[event.key];
      report(index, x + 8 * dx, y + 8 * dy);
    };
    return handle;
  }

  function placeHandles() {
    while (handles.length > scene.handles.length) handles.pop().remove();
    scene.handles.forEach((spot, index) => {
      const handle = (handles[index] ??= addHandle(index));
      handle.title = handle.ariaLabel = `${spot.name}: drag it, or use the arrow keys`;
      handle.style.color = spot.colour === scene.ink ? "inherit" : spot.colour;
      handle.style.left = `${(100 * spot.at[0]) / scene.width}%`;
      handle.style.top = `${(100 * spot.at[1]) / scene.height}%`;
    });
  }

  function show(description, bytes, svg, error = "") {
    scene = JSON.parse(description);
    const { buffer, byteOffset, byteLength } = bytes;
    const numbers = new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
    for (const mark of scene.panels.flatMap((panel) => panel.marks)) {
      mark.points = numbers.subarray(...mark.points);
      mark.spans &&= numbers.subarray(...mark.spans);
    }
    // A new run opens as far through as the old one was, and so at its end by default.
    const progress = last ? time / last : 1;
    scrubber.max = last = Math.max(scene.readouts.length - 1, 0);
    time = request ? progress * last : Math.round(progress * last);
    player.hidden = !scene.readouts.length;
    canvas.ariaLabel = `${scene.title}. ${scene.caption}`;
    setText(caption, error || scene.caption);
    caption.classList.toggle("error", Boolean(error));
    placeHandles();
    if (svg === backdrop) return draw();
    backdrop = svg;
    const shape = scene.width / scene.height;
    stage.style.aspectRatio = shape;
    // Short enough to leave room for the controls and a heading on a slide.
    stage.style.maxWidth = `max(640px, (100vh - 330px) * ${shape})`;
    refit();
  }

  play.onclick = () => (request ? seek(Math.round(time)) : start());
  root.querySelector(".back").onclick = () => seek(Math.ceil(time) - 1);
  root.querySelector(".step").onclick = () => seek(time >= last ? 0 : Math.floor(time) + 1);
  scrubber.oninput = () => seek(Number(scrubber.value));
  const themes = new MutationObserver(refit);
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  const resizes = new ResizeObserver(refit);
  resizes.observe(stage);
  addEventListener("resize", refit); // zooming changes the density, and maybe not the size

  function unmount() {
    cancelAnimationFrame(request);
    themes.disconnect();
    resizes.disconnect();
    removeEventListener("resize", refit);
    // JupyterLab can hold on to a closed output; this way it holds nothing heavy.
    root.replaceChildren();
    image.removeAttribute("src");
    canvas.width = 0;
    scene = backdrop = undefined;
  }
  return { show, unmount };
}

export default {
  render({ model, el }) {
    const view = mount(el, (...pointer) => {
      // As state rather than a message: ipywidgets then sends only the newest position.
      model.set("pointer", [...pointer, performance.now()]);
      model.save_changes();
    });
    let shown, slider;
    function update() {
      // The kernel may have sent the scene for the slider's new position before it moved there.
      const ahead = model.get("ahead");
      const ready = slider && slider.model_id === ahead.slider && ahead.scenes[slider.get("index")];
      const { id, description, numbers, error } = ready || model.get("scene");
      if (!description || id === shown) return;
      shown = id;
      view.show(description, numbers, model.get("backdrop"), error);
    }
    async function watchSlider() {
      const id = model.get("ahead").slider;
      if (id && id !== slider?.model_id) {
        const found = await model.widget_manager?.get_model(id);
        slider?.off("change:index", update);
        slider = found;
        slider?.on("change:index", update);
      }
      update();
    }
    model.on("change:scene", update);
    model.on("change:ahead", watchSlider);
    update();
    return () => {
      model.off("change:scene", update);
      model.off("change:ahead", watchSlider);
      slider?.off("change:index", update);
      view.unmount();
    };
  },
};

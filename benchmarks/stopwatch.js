// Times any figure alike: from an input event to the end of the frame that shows its last effect.
() => {
  let began = 0, painted = 0, waiting = false;

  function changed() {
    if (waiting) return;
    waiting = true;
    // A message posted from an animation frame arrives once that frame has been painted.
    requestAnimationFrame(() => {
      waiting = false;
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => ((painted = performance.now()), port1.close());
      port2.postMessage(0);
    });
  }

  for (const type of ["keydown", "pointerdown", "pointermove"]) {
    addEventListener(type, (event) => ((began = event.timeStamp), (painted = 0)), true);
  }
  // A canvas (lrviz, the round trip), a new image (interact), or an SVG path (bqplot).
  for (const name of ["clearRect", "drawImage"]) {
    const original = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...args) {
      changed();
      return original.apply(this, args);
    };
  }
  document.addEventListener("load", (event) => event.target.tagName === "IMG" && changed(), true);
  for (const output of document.querySelectorAll(".jp-OutputArea")) {
    new MutationObserver(changed).observe(output, { subtree: true, attributeFilter: ["d"] });
  }

  window.response = async (quiet = 50) => {
    while (!painted || performance.now() - painted < quiet) {
      if (performance.now() - began > 20000) throw new Error("The picture did not change.");
      await new Promise((resolve) => setTimeout(resolve, quiet || 5));
    }
    return painted - began;
  };

  window.frameRate = async (seconds) => {
    const first = await new Promise(requestAnimationFrame);
    let now = first, frames = 0;
    for (; now - first < 1000 * seconds; frames++) now = await new Promise(requestAnimationFrame);
    return (1000 * frames) / (now - first);
  };
}

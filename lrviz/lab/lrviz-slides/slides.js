// A JupyterLab extension for slide mode. It imports nothing, so it needs no build step.
(() => {
  const sheet = new URL("slides.css", document.currentScript.src);

  function activate(app) {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href: sheet }),
    );
  }

  // What JupyterLab expects of a prebuilt extension: a module federation container.
  const plugin = { id: "lrviz-slides:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["lrviz-slides"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();

// Python, on a thread of its own: the page never waits for it, and can end it.

// The page ends this worker when it hears, so whatever was waiting is left to wait.
function fail(error) {
  postMessage({ failure: String(error?.message ?? error) });
  return new Promise(() => {});
}

// Pyodide reports no progress, and waits for ever if a file is missing or has the wrong type.
function watchDownloads(size) {
  const original = fetch;
  let received = 0;
  self.fetch = async (url, options) => {
    try {
      const response = await original(url, options);
      if (!response.ok) throw new Error(`${response.status}: ${url}`);
      const count = new TransformStream({
        transform(chunk, out) {
          postMessage({ progress: (received += chunk.length) / size });
          out.enqueue(chunk);
        },
      });
      response.body.pipeTo(count.writable).catch(fail);
      const type = String(url).endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
      return new Response(count.readable, { headers: { "Content-Type": type } });
    } catch (error) {
      return fail(error);
    }
  };
}

async function start({ root, python, recording, language }) {
  watchDownloads(python.size);
  // Nor does it report a browser that refuses its WebAssembly.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);
  const download = async (name) => (await fetch(root + name)).arrayBuffer();
  const indexURL = root + python.pyodide, stdLibURL = root + python.stdlib;
  const load = ([{ loadPyodide }, { default: createPyodideModule }]) =>
    loadPyodide({ indexURL, stdLibURL, createPyodideModule });
  const [pyodide, lesson, ...archives] = await Promise.all([
    Promise.all(["pyodide.js", "pyodide.asm.js"].map((name) => import(indexURL + name))).then(load),
    ...[recording, ...python.archives].map(download),
  ]);
  pyodide.setStdin({ error: true });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  const open = pyodide.runPython(`
    from editions.web.runner import Lesson
    lambda recording, language: Lesson(recording.to_bytes(), language).serve`);
  return open(lesson, language);
}

onmessage = ({ data }) =>
  start(data).then((serve) => {
    onmessage = ({ data: request }) => {
      try {
        const bytes = serve(request), reply = bytes.toJs();
        bytes.destroy();
        postMessage({ reply }, [reply.buffer]);
      } catch (error) {
        // Python survives its own exceptions, and nothing else.
        postMessage({ error: String(error?.message), fatal: error?.name !== "PythonError" });
      }
    };
    postMessage({ ready: true });
  }, fail);

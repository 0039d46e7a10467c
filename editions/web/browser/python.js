// A worker that runs runner.py's Lesson. It starts when it is first needed, and takes one call at
// a time, so that stopping it costs only the call that was running.

export class Trouble extends Error {
  // `kind` is the key of the words that explain it.
  constructor(kind, detail = "") {
    super(detail);
    this.kind = kind;
  }
}

export class Python extends EventTarget {
  #setup; #worker; #calls = []; #failure;
  ready = false;
  progress = 0;
  began = 0; // when the running call was sent, or 0

  constructor(setup) {
    super();
    this.#setup = setup;
  }

  // Whether anything is waiting for it to load.
  get loading() {
    return !this.ready && this.#calls.length > 0;
  }

  start() {
    if (this.#worker || this.#failure) return;
    if (location.protocol === "file:") return this.#fail(new Trouble("file"));
    const { root, python, recording, language } = this.#setup;
    this.#worker = new Worker(root + python.worker, { type: "module" });
    this.#worker.onerror = ({ message }) => this.ready || this.#fail(new Trouble("failed", message));
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.postMessage({ root, python, recording, language });
    this.progress = 0;
    this.#next();
  }

  call(...request) {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#calls.push({ request: JSON.stringify(request), resolve, reject });
      this.start();
      this.#next();
    });
  }

  // Pages on a plain host cannot share memory with a worker, so they cannot interrupt it gently.
  stop(kind = "stopped") {
    if (!this.began) return;
    this.#end();
    this.#calls.shift().reject(new Trouble(kind));
    this.start();
    this.dispatchEvent(new Event("restart"));
  }

  #hear({ progress, ready, failure, reply, error, fatal }) {
    if (failure) return this.#fail(new Trouble("failed", failure));
    if (fatal) return this.stop("crashed");
    if (progress) this.progress = progress;
    else if (ready) this.ready = true;
    else if (this.began) {
      const { resolve, reject } = this.#calls.shift();
      this.began = 0;
      if (reply) resolve(reply);
      else reject(new Trouble("broken", error));
    }
    this.#next();
  }

  #next() {
    if (this.ready && !this.began && this.#calls.length) {
      this.began = performance.now();
      this.#worker.postMessage(this.#calls[0].request);
    }
    this.dispatchEvent(new Event("change"));
  }

  #end() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    [this.#worker, this.ready, this.began] = [undefined, false, 0];
  }

  #fail(trouble) {
    this.#end();
    this.#failure = trouble;
    for (const { reject } of this.#calls.splice(0)) reject(trouble);
    this.#next();
  }
}

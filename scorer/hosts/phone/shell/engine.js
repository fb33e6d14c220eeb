// The shell's handle on the worker that runs Python.

export class Engine {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #crashed = new Promise((_, reject) => {
    this.#worker.onerror = ({ message }) => reject(new Error(message ?? "The worker did not start."));
  });
  #vision;

  /** `visionArrived` returns a promise that vision's files are on the phone. */
  constructor(visionArrived) {
    this.visionArrived = visionArrived;
  }

  start() {
    return Promise.race([this.#call("start"), this.#crashed]);
  }

  /** Vision takes time and memory, so it is loaded only when a picture is near. */
  loadVision() {
    return (this.#vision ??= this.visionArrived().then(() => this.#call("addVision")));
  }

  /** `whileWaiting` is given the promise of vision, if the request must wait for it. Others go on meanwhile. */
  async answer(request, whileWaiting) {
    const answer = await this.#call("answer", request);
    if (answer) return answer;
    await whileWaiting(this.loadVision());
    return this.#call("answer", request);
  }

  stop() {
    this.#worker.terminate();
  }

  #call(call, argument) {
    const { port1, port2 } = new MessageChannel();
    this.#worker.postMessage({ call, argument }, [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data: { result, error } }) => {
        port1.close();
        error ? reject(Object.assign(new Error(error.message), { name: error.name })) : resolve(result);
      };
    });
  }
}

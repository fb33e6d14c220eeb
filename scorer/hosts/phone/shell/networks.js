// Runs ONNX models synchronously, so that the reader stays plain Python.
//
// onnxruntime-web's own API returns promises, and Safari cannot suspend Python to wait for one. The
// WebAssembly module under that API is synchronous, so this calls it directly. Its functions are declared in
// the package's lib/wasm/wasm-types.ts: check them there when the pinned version changes.

import { withBuffer } from "./python.js";

const [FLOAT32, UINT8] = [1, 2];
const [ON_CPU, ALL_OPTIMISATIONS, ERRORS_ONLY] = [1, 99, 3];

export async function loadNetworks(parts) {
  const { default: create } = await import(`${parts}ort-wasm-simd-threaded.mjs`);
  const ort = await create({ numThreads: 1 });

  /** Stack memory lasts until the `scoped` that it was taken in ends. */
  function onStack(words) {
    const at = ort.stackAlloc(4 * words.length);
    ort.HEAPU32.set(words, at >>> 2);
    return at;
  }
  const wordsAt = (at, count) => Array.from(ort.HEAPU32.subarray(at >>> 2, (at >>> 2) + count));

  function check(succeeded) {
    if (succeeded) return;
    const error = onStack([0, 0]);
    ort._OrtGetLastError(error, error + 4);
    throw new Error(`ONNX Runtime failed: ${ort.UTF8ToString(wordsAt(error, 2)[1])}`);
  }

  /** Runs `work`, and then whatever it handed to `later`, last first. */
  function scoped(work) {
    const [stack, cleanups] = [ort.stackSave(), []];
    try {
      return work((cleanup) => cleanups.unshift(cleanup));
    } finally {
      for (const cleanup of cleanups) cleanup();
      ort.stackRestore(stack);
    }
  }

  function onHeap(bytes, later) {
    const at = ort._malloc(bytes.length);
    if (!at) throw new RangeError("ONNX Runtime is out of memory.");
    later(() => ort._free(at));
    ort.HEAPU8.set(bytes, at);
    return at;
  }

  /** The names stay in the runtime's memory, as C strings. The inputs' come first. */
  function namesOf(session) {
    const pair = onStack([0, 0]);
    check(ort._OrtGetInputOutputCount(session, pair, pair + 4) === 0);
    const [inputs, outputs] = wordsAt(pair, 2);
    return Array.from({ length: inputs + outputs }, (_, index) => {
      check(ort._OrtGetInputOutputMetadata(session, index, pair, pair + 4) === 0);
      return wordsAt(pair, 1)[0];
    });
  }

  function contentOf(tensor) {
    const fields = onStack([0, 0, 0, 0]);
    check(ort._OrtGetTensorData(tensor, fields, fields + 4, fields + 8, fields + 12) === 0);
    const [type, at, shapeAt, rank] = wordsAt(fields, 4);
    const shape = wordsAt(shapeAt, rank);
    ort._OrtFree(shapeAt);
    if (type !== FLOAT32) throw new TypeError("A model's outputs must be float32.");
    const count = shape.reduce((product, side) => product * side, 1);
    return { shape, data: new Float32Array(ort.HEAPU8.buffer, at, count).slice() };
  }

  function run(session, [inputName, ...outputNames], bytes, shape, later) {
    const input = ort._OrtCreateTensor(UINT8, onHeap(bytes, later), bytes.length, onStack(shape), shape.length, ON_CPU);
    check(input);
    later(() => ort._OrtReleaseTensor(input));
    const options = ort._OrtCreateRunOptions(ERRORS_ONLY, 0, false, 0);
    later(() => ort._OrtReleaseRunOptions(options));
    const { length } = outputNames;
    const outputs = onStack(Array(length).fill(0));
    check(ort._OrtRun(session, onStack([inputName]), onStack([input]), 1, onStack(outputNames), length, outputs, options) === 0);
    const tensors = wordsAt(outputs, length);
    later(() => tensors.forEach((tensor) => ort._OrtReleaseTensor(tensor)));
    return tensors.map(contentOf);
  }

  function open(model, later) {
    // With no arena and no memory pattern, because every photo gives another shape.
    const options = ort._OrtCreateSessionOptions(ALL_OPTIMISATIONS, false, false, 0, false, 0, 0, ERRORS_ONLY, 0, 0);
    later(() => ort._OrtReleaseSessionOptions(options));
    const session = ort._OrtCreateSession(onHeap(model, later), model.length, options);
    check(session);
    const names = namesOf(session);
    return { run: (pictures) => withBuffer(pictures, (bytes, shape) => scoped((later) => run(session, names, bytes, shape, later))) };
  }

  scoped(() => check(ort._OrtInit(1, ERRORS_ONLY) === 0));
  return { open: (model) => withBuffer(model, (bytes) => scoped((later) => open(bytes, later))) };
}

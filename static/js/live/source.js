// The page's feed or photo on the server. Requests go one at a time, so nothing ever queues there.

const PATIENCE_MS = 60000;

const trouble = document.querySelector("#trouble");
let turn = Promise.resolve();
let source = { id: "" };

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function showTrouble(error) {
  trouble.hidden = !error;
  const words = typeof error?.code === "string" ? error.message : trouble.dataset.offline;
  const line = trouble.querySelector("p");
  if (error && line.textContent !== words) line.textContent = words;
}

async function post(url, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const options = { method: "POST", body, headers: { Accept: "application/json" } };
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout?.(PATIENCE_MS) });
  if (response.redirected) return leave(response.url); // another phone has saved the round
  const answer = await response.json();
  if (response.ok) return answer;
  const message = answer.errors.map((error) => error.message).join(" ");
  throw Object.assign(new Error(message), { code: answer.errors[0].code });
}

function inTurn(request) {
  const answered = turn.then(request);
  turn = answered.catch(() => {});
  return answered;
}

/** Takes the place of the source before. */
export const openSource = (url, fields = {}) =>
  inTurn(async () => (source = await post(url, { ...fields, replacing: source.id })));

export const ask = (path, fields = {}) => inTurn(() => post(source.url + path, fields));

/** Never resolves. The camera page leaves the history, so that Back does not read the pile again. */
export function leave(url) {
  location.replace(url);
  return new Promise(() => {});
}

// The page that stays open. It shows the app's pages in a frame, and answers their requests, which the service
// worker passes here, from Python. It knows none of those pages, but for the start page's address.

import { Engine } from "./engine.js";
import { applyUpdate, checkForUpdate, findBuild, installCore, installVision } from "./installer.js";
import { askToPersist, setUpPanel } from "./panel.js";
import { release } from "./python.js";
import { element, saveFile, show, showLanguage, shown } from "./screen.js";
import { APP, SITE } from "./site.js";
import { readPlace, writePlace } from "./storage.js";

const STAY = { status: 204, headers: [] }; // a browser keeps its page when a link gets this answer
const FRESH_MS = 1000;
const STORAGE_ERRORS = ["SecurityError", "InvalidStateError", "NotAllowedError", "UnknownError"];

const frame = document.querySelector("iframe");

let engine;
let started; // a promise that Python answers
let running = false;
let earlyTap; // the last link or form that was used before Python ran
let earlyAnswer; // the answer to that form, for the frame to fetch
let fetched; // the last page that a script asked for
let asked = 0;
let navigations = 0;
let returnable = false; // whether the frame's page can be opened again by its address

const header = (answer, name) => new Headers(answer.headers).get(name);
const go = (url) => frame.contentWindow.location.replace(url);
const isStart = (url) => url.split(/[?#]/)[0] === APP;

async function open() {
  showLanguage(document.documentElement.lang);
  const [place] = await Promise.all([readPlace(), takeOver(), beControlled()]);
  if (place) showLanguage(place.language);
  await findBuild();
  const url = linkedPage() ?? APP + (place?.path ?? "");
  started = startEngine();
  navigator.serviceWorker.onmessage = ({ ports: [port] }) => {
    port.onmessage = async ({ data }) => {
      port.postMessage(await serve(data).catch(fail));
      port.close();
      if (!data.navigates) release(data.body); // a navigation may be kept as an early tap
    };
    port.postMessage(!shown().stop);
  };
  frame.onload = onPage;
  if (url === APP) go(APP);
  await started;
  await catchUp(url);
  askToPersist();
}

/** The newest tab takes the lock, and the one that had it stops, so that two never write. */
function takeOver() {
  return new Promise((taken, refused) => {
    const hold = () => new Promise(() => taken());
    navigator.locks.request(SITE, { steal: true }, hold).catch((error) => {
      error.name === "AbortError" ? halt("other-tab") : refused(error);
    });
  });
}

async function beControlled() {
  const { serviceWorker } = navigator;
  if (serviceWorker.controller) return;
  const controlled = new Promise((resolve) => (serviceWorker.oncontrollerchange = resolve));
  (await serviceWorker.register(`${SITE}service-worker.js`)).active?.postMessage("claim");
  await controlled;
}

/** A link to one of the app's pages arrives as the shell's address, with the page after a #. */
function linkedPage() {
  if (!location.hash) return null;
  const url = new URL(APP + location.hash.slice(1)).href;
  history.replaceState(null, "", SITE);
  return url.startsWith(APP) ? url : null;
}

async function startEngine() {
  await installCore();
  if (shown().stop) return new Promise(() => {});
  show({ step: "starting" });
  let visionArrived;
  engine = new Engine(() => visionArrived);
  await engine.start();
  running = true;
  visionArrived = installVision().then(() => show({ step: null }));
  visionArrived.then(() => checkForUpdate());
}

/** Brings the frame to where the person wants to be, now that Python runs. */
async function catchUp(url) {
  if (earlyTap) {
    if (earlyTap.method !== "GET") earlyAnswer = await ask(earlyTap);
    return frame.contentWindow.location.assign(earlyTap.url);
  }
  if (url !== APP) return go(url);
  const before = navigations;
  const [real, drawn] = await Promise.all([ask({ method: "GET", url, headers: [] }), startPageDrawnAhead()]);
  if (navigations === before && new TextDecoder().decode(real.body) !== drawn.body) go(url);
}

/** The build draws the start page of an empty app, so that it shows before Python has arrived. */
async function startPageDrawnAhead() {
  const page = await (await fetch(`${SITE}shell/start-${document.documentElement.lang}.txt`)).text();
  const body = page.replaceAll("/APP-ROOT/", new URL(APP).pathname);
  return { status: 200, headers: [["Content-Type", "text/html; charset=utf-8"]], body };
}

async function serve(request) {
  if (!request.navigates) return askForScript(request);
  navigations += 1;
  if (!running) {
    returnable = true;
    if (request.url === APP) return startPageDrawnAhead();
    earlyTap = request;
    show({ covered: true });
    return STAY;
  }
  const answer = earlyAnswer ?? justFetched(request) ?? (await ask(request));
  returnable = !earlyAnswer && request.method === "GET" && answer.status === 200;
  earlyAnswer = null;
  if (header(answer, "Content-Disposition")?.startsWith("attachment")) {
    saveFile(answer);
    return STAY;
  }
  return answer;
}

async function askForScript(request) {
  const number = asked + 1;
  const answer = await ask(request);
  const isPage = request.method === "GET" && answer.status === 200 && header(answer, "Content-Type")?.includes("html");
  if (isPage) fetched = { url: request.url, answer, number, at: performance.now() };
  return answer;
}

/** A script follows a form to its next page, and then opens that. With no request between, it is still the same. */
function justFetched({ method, url }) {
  const same = method === "GET" && fetched?.url === url && fetched.number === asked;
  return same && performance.now() - fetched.at < FRESH_MS ? fetched.answer : undefined;
}

async function ask(request) {
  asked += 1;
  await started;
  const languages = ["Accept-Language", navigator.languages.join(",")];
  const headers = [...request.headers.filter(([name]) => name !== "accept-language"), languages];
  return engine.answer({ body: new ArrayBuffer(0), ...request, headers }, async (vision) => {
    show({ waitingForVision: shown().waitingForVision + 1 });
    await vision;
    show({ waitingForVision: shown().waitingForVision - 1 });
  });
}

function onPage() {
  const page = frame.contentDocument;
  if (!page?.URL.startsWith(APP)) return;
  if (page.documentElement.lang) showLanguage(page.documentElement.lang);
  frame.title = document.title = page.title || document.title;
  show({ covered: !running && Boolean(earlyTap), atStart: isStart(page.URL) });
  const path = isStart(page.URL) ? "" : page.URL.slice(APP.length);
  if (returnable) writePlace({ path, language: document.documentElement.lang }).catch(console.warn);
  if (running && isStart(page.URL)) checkForUpdate();
  if (page.querySelector("video")) prepareVision();
  page.defaultView.addEventListener("click", onClick);
}

const prepareVision = () => started.then(() => engine.loadVision()).catch(fail);

function onClick(event) {
  // Vision loads while the person takes the photo.
  if (event.target.matches('input[type=file][accept*="image"]')) prepareVision();
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || typeof link.href !== "string") return;
  // Browsers fetch a link marked `download` past the service worker. As a plain link it reaches `serve`.
  if (link.href.startsWith(APP)) link.removeAttribute("download");
  // Other sites refuse to be framed.
  else if (link.href.startsWith("http") && !link.href.startsWith(SITE)) link.target = "_blank";
}

function halt(stop) {
  engine?.stop();
  frame.remove();
  element("panel").close();
  show({ stop });
}

function fail(error) {
  console.error(error);
  if (shown().stop) return;
  element("failure").textContent = error.message.trim().split("\n").at(-1);
  halt(!running && STORAGE_ERRORS.includes(error.name) ? "no-storage" : "failed");
  checkForUpdate({ now: true }); // a newer build may mend it
}

for (const button of document.querySelectorAll("[data-reload]")) button.onclick = () => location.reload();
element("update").onclick = applyUpdate;
addEventListener("hashchange", () => running && go(linkedPage() ?? APP));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
setUpPanel(ask, () => go(APP));
open().catch(fail);

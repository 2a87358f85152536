// Joins the parts: each key or button is an action, and the server's state is shown after it.

import { askName, byId } from "./dom.js";
import { Listener } from "./listener.js";
import { Overview } from "./overview.js";
import { showActivities, showAnswers, showMachines, showProblem, showStatus } from "./panels.js";
import { get, post, Unreachable } from "./server.js";

const POLL_MS = 1000;
const DOUBLE_PRESS_MS = 300;

const site = await get("site").catch((error) => showProblem(error.message));
let state = null;
let machine = sessionStorage.getItem("machine") ?? "";
let failure = null;
let wantsReport = false;
let isSuggested = false;
let lastAnswerMs = -Infinity;
let queue = Promise.resolve();

const listener = new Listener(site.recordings, fail);
const overview = new Overview(site.days, { colourOf, onPick: hear, onError: fail });

function colourOf(name) {
  const index = state.activities.findIndex((activity) => activity.name === name);
  return index < 0 || name === site.stopped ? site.grey : site.colours[index % site.colours.length];
}

function fail(error) {
  failure = error;
  showProblem(error.message);
}

function hear(span) {
  isSuggested = span === state.next;
  listener.show(span);
  listener.mark(state.answers, colourOf);
  if (span) overview.follow(span);
}

async function refresh() {
  state = await get("state", { machine });
  if (state.identity !== site.identity) location.reload();
  machine = state.machine;
  sessionStorage.setItem("machine", machine);
  if (failure instanceof Unreachable) failure = null;
  showProblem(failure?.message ?? state.problem);
  showStatus(state);
  showMachines(state);
  showActivities(state, { colourOf, onAnswer: (name) => runAnswer(() => answer(name)), onRename: rename });
  showAnswers(state, site.recordings);
  overview.update(state);
  listener.mark(state.answers, colourOf);
  if (!listener.selection && state.next) hear(state.next);
  if (wantsReport && !state.status) openReport();
}

function openReport() {
  wantsReport = false;
  if (!state.has_report) return;
  byId("report").focus(); // If the browser blocks the new tab, Enter opens it.
  open("/report");
}

// Actions run one at a time, each on the state that the last one left.
function run(action) {
  failure = null;
  queue = queue.then(action).catch(fail);
}

// A double press would label the next span before it was heard.
function runAnswer(action) {
  if (performance.now() - lastAnswerMs > DOUBLE_PRESS_MS) run(action);
  lastAnswerMs = performance.now();
}

// Another tab may have answered the suggestion that this one shows.
function leaveAnsweredSuggestion() {
  if (!isSuggested || !listener.selection) return;
  const { recording, start, end } = listener.selection;
  const covers = (other) => other.recording === recording && other.start <= start && other.end >= end;
  if (state.answers.some(covers)) hear(state.next);
}

async function send(action, values = {}) {
  const reply = await post(action, { identity: site.identity, machine, ...values });
  machine = reply.machine ?? machine;
  await refresh();
  return reply;
}

async function answer(label) {
  if (!listener.selection) return;
  await send("answer", { ...listener.selection, label });
  if (label) hear(state.next);
}

async function rename(old) {
  const name = await askName(`A new name for ${old}:`, old);
  if (name) run(() => send("rename", { old, new: name }));
}

async function addActivity() {
  const name = await askName("The activity, such as digging or idling:");
  if (name) run(() => send("add", { activities: [name] }));
}

async function addMachine() {
  const name = await askName("The machine, such as excavator:");
  if (name) run(() => send("add", { machine: name, activities: [] }).then(() => hear(state.next)));
}

const ACTIONS = {
  play: { key: " ", act: () => listener.selection && listener.toggle() },
  "play-all": { key: "c", act: () => listener.selection && listener.play(true) },
  skip: { key: "s", act: () => run(() => listener.selection && send("skip", listener.selection).then(() => hear(state.next))) },
  clear: { key: "x", act: () => run(() => answer(null)) },
  undo: { key: "u", act: () => run(() => send("undo").then(hear)) },
  next: { key: "n", act: () => run(() => hear(state.next)) },
  "add-activity": { key: "a", act: addActivity },
  "add-machine": { act: addMachine },
  train: { key: "t", act: () => run(() => send("train")) },
  "make-report": { key: "r", act: () => run(() => send("report").then(() => (wantsReport = true))) },
  "zoom-in": { key: "+", act: () => overview.zoom(2) },
  "zoom-out": { key: "-", act: () => overview.zoom(0.5) },
  revisit: { act: () => hear(state.answers[byId("answers").selectedIndex]) },
};

function actionOfKey(event) {
  const key = event.key.toLowerCase();
  const direction = { arrowleft: -1, arrowright: 1 }[key];
  if (event.target === overview.canvas) {
    if (direction) return () => overview.move(direction);
    if (key === "enter") return () => (overview.pick(), overview.canvas.blur());
  }
  if (direction && listener.selection) return () => listener.nudge(event.shiftKey ? "start" : "end", direction);
  if (event.repeat) return null; // A held key must not label spans that were never heard.
  if (key === "o") return () => overview.canvas.focus();
  if (/^\d$/.test(key)) {
    return () => runAnswer(() => {
      const activity = key === "0" ? state.activities.at(-1) : state.activities.slice(0, -1)[key - 1];
      return activity && answer(activity.name);
    });
  }
  return Object.values(ACTIONS).find((action) => action.key === key)?.act;
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("dialog") || (event.target.matches("select") && event.key.match(/^( |Arrow)/));
  const action = !(isTyping || event.ctrlKey || event.metaKey || event.altKey) && state && actionOfKey(event);
  if (action) {
    event.preventDefault();
    action();
  }
});

for (const [id, { act }] of Object.entries(ACTIONS)) byId(id).onclick = act;

byId("machine").onchange = () => {
  const chosen = state.machines[byId("machine").selectedIndex];
  run(() => {
    machine = chosen;
    return refresh().then(() => hear(state.next));
  });
};

// Polling shows a job's progress, and answers from another tab.
while (true) {
  queue = queue.then(refresh).then(leaveAnsweredSuggestion).catch(fail);
  await queue;
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}

// The parts of the page that only show the server's state.

import { byId, clamp, clock, element } from "./dom.js";

const lastShown = new Map();

// Rebuilding a list would take the keyboard's focus away, so it is done only when the list has changed.
function whenChanged(id, content, build) {
  const text = JSON.stringify(content);
  if (lastShown.get(id) !== text) byId(id).replaceChildren(...build());
  lastShown.set(id, text);
}

export function showActivities(state, { colourOf, onAnswer, onRename }) {
  const row = ({ name, seconds, accuracy, lacks }, index) => {
    const isStopped = index === state.activities.length - 1;
    const key = isStopped ? 0 : index + 1;
    const button = element("button", { className: "answer", onclick: () => onAnswer(name) });
    button.append(key < 10 ? element("kbd", {}, key) : "", ` ${isStopped ? "Stopped" : name}`);
    button.style.borderLeftColor = colourOf(name);
    const facts = [`${seconds.toFixed(0)} s labelled`, accuracy !== null && `${(100 * accuracy).toFixed(0)}% found`];
    const hint = element("span", { className: "hint" }, [...facts, lacks].filter(Boolean).join("; "));
    const rename = element("button", { className: "rename", onclick: () => onRename(name) }, "Rename");
    rename.ariaLabel = `Rename ${name}`;
    return element("li", {}, button, hint, isStopped ? "" : rename);
  };
  whenChanged("activities", state.activities, () => state.activities.map(row));
}

export function showAnswers(state, recordings) {
  const option = ({ recording, start, label }) =>
    element("option", {}, `${recordings[recording].name}, ${clock(start)}: ${label}`);
  const build = () => (state.answers.length ? state.answers.map(option) : [element("option", {}, "None yet")]);
  const chosen = byId("answers").selectedIndex;
  whenChanged("answers", state.answers, build);
  byId("answers").selectedIndex = clamp(chosen, 0, state.answers.length - 1);
  byId("revisit").disabled = !state.answers.length;
}

export function showMachines(state) {
  whenChanged("machine", state.machines, () => state.machines.map((name) => element("option", {}, name)));
  byId("machine").selectedIndex = state.machines.indexOf(state.machine);
}

function advice(state) {
  if (state.status) return `${state.status}…${state.next ? " You can go on labelling." : ""}`;
  if (state.activities.length === 1) return "Press Space to hear the span, and A to name what the machine is doing.";
  if (!state.next) return "Every span has an answer. Press T to train, and R for the report.";
  if (!state.has_model) return "Press an activity's key to label the span. After a few of each, press T to train.";
  return "These are the spans that the model is least sure of. Press T to train again, or R for the report.";
}

export function showStatus(state) {
  whenChanged("status", advice(state), () => [advice(state)]);
  byId("report").hidden = !state.has_report;
}

export function showProblem(message) {
  byId("problem").hidden = !message;
  whenChanged("problem", message, () => [message]);
}

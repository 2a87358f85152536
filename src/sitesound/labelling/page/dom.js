// Small helpers for the page. Names are only ever set as text.

export function byId(id) {
  return document.getElementById(id);
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function clock(seconds, decimals = 0) {
  const rounded = Number(seconds.toFixed(decimals));
  const minutes = String(Math.floor(rounded / 60) % 60).padStart(2, "0");
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return `${Math.floor(rounded / 3600)}:${minutes}:${rest}`;
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

// Resolves to the name that was typed, or to null.
export function askName(question, suggested = "") {
  const dialog = byId("naming");
  const input = byId("name");
  byId("question").textContent = question;
  input.value = suggested;
  dialog.showModal();
  input.select();
  return new Promise((resolve) => {
    const finish = (name) => {
      dialog.close();
      input.blur();
      resolve(name || null);
    };
    byId("confirm").onclick = () => finish(input.value);
    byId("cancel").onclick = () => finish(null);
    dialog.oncancel = () => finish(null);
    input.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing) {
        event.preventDefault();
        finish(input.value);
      }
    };
  });
}

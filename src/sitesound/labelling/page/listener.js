// The span being heard: its spectrogram, its playback, and the part of it that an answer will label.

import { byId, clamp, clock, element } from "./dom.js";
import { address } from "./server.js";

const CONTEXT_S = 3;
const LONGEST_SHOWN_S = 120;
const SHORTEST_S = 0.25;

export class Listener {
  selection = null; // The recording, start and end that an answer applies to.
  #view = null; // The same, with context.
  #stopAt = Infinity;

  constructor(recordings, onError) {
    this.recordings = recordings;
    this.player = byId("player");
    this.player.onerror = () => onError(new Error("This part of the recording could not be played."));
    this.player.onloadedmetadata = () => this.selection && this.play(); // It cannot seek before then.
    this.#followDrags(byId("picture"));
    this.#followPlayback();
  }

  show(span) {
    byId("listening").hidden = !span;
    this.selection = span && { recording: span.recording, start: span.start, end: span.end };
    if (!span) {
      this.player.pause();
      return;
    }
    const start = Math.max(0, span.start - CONTEXT_S);
    const end = Math.min(this.recordings[span.recording].duration, span.end + CONTEXT_S, start + LONGEST_SHOWN_S);
    this.#view = { recording: span.recording, start, end };
    this.player.src = address("audio", this.#view);
    byId("spectrogram").src = address("spectrogram", this.#view);
    this.#draw();
  }

  play(withContext = false) {
    const { start, end } = withContext ? this.#view : this.selection;
    this.#stopAt = end - this.#view.start;
    this.player.currentTime = start - this.#view.start;
    // A browser plays nothing until a key is pressed, and a newer span may interrupt this one.
    this.player.play().catch(() => {});
  }

  toggle() {
    if (this.player.paused) this.play();
    else this.player.pause();
  }

  nudge(edge, direction) {
    const { start, end } = this.selection;
    const [low, high] =
      edge === "start" ? [this.#view.start, end - SHORTEST_S] : [start + SHORTEST_S, this.#view.end];
    this.selection[edge] = clamp(this.selection[edge] + direction * SHORTEST_S, Math.max(0, low), high);
    this.#draw();
  }

  mark(answers, colourOf) {
    const near = answers.filter((answer) => answer.recording === this.#view?.recording);
    const marks = near.map((answer) => {
      const mark = this.#place(element("div", {}), answer);
      mark.style.background = colourOf(answer.label);
      return mark;
    });
    byId("marks").replaceChildren(...marks);
  }

  #place(box, { start, end }) {
    const length = this.#view.end - this.#view.start;
    box.style.left = `${(100 * (start - this.#view.start)) / length}%`;
    box.style.width = `${(100 * (end - start)) / length}%`;
    return box;
  }

  #draw() {
    const { recording, start, end } = this.selection;
    byId("where").textContent = `${this.recordings[recording].name}, ${clock(start, 2)} to ${clock(end, 2)}`;
    this.#place(byId("selection"), this.selection);
  }

  #followDrags(picture) {
    let anchor = null;
    const timeAt = (event) => {
      const box = picture.getBoundingClientRect();
      const share = clamp((event.clientX - box.left) / box.width, 0, 1);
      return Number((this.#view.start + share * (this.#view.end - this.#view.start)).toFixed(2));
    };
    picture.onpointerdown = (event) => {
      anchor = timeAt(event);
      picture.setPointerCapture(event.pointerId);
    };
    picture.onpointermove = (event) => {
      if (anchor === null || Math.abs(timeAt(event) - anchor) < SHORTEST_S) return;
      this.selection.start = Math.min(anchor, timeAt(event));
      this.selection.end = Math.max(anchor, timeAt(event));
      this.#draw();
    };
    picture.onpointerup = () => {
      anchor = null;
      this.play();
    };
  }

  #followPlayback() {
    if (this.player.currentTime >= this.#stopAt) this.player.pause();
    if (this.#view) {
      const time = this.#view.start + this.player.currentTime;
      this.#place(byId("playhead"), { start: time, end: time }).hidden = this.player.paused;
    }
    requestAnimationFrame(() => this.#followPlayback());
  }
}

// A day at a glance: what the model predicts, how sure it is, and what the user has answered.

import { byId, clamp, clock, element } from "./dom.js";
import { get } from "./server.js";

const HEARD_S = 5;
const NARROWEST_S = 20;
const TICKS_S = [5, 10, 30, 60, 300, 600, 1800, 3600, 7200, 14400, 43200];
const MARGIN = 84; // For the lanes' names.
const LANES = { Predicted: [4, 30], Confidence: [38, 30], Answers: [76, 30] }; // Each is a top and a height.

export class Overview {
  #predictions = { labels: [], confidence: [] };
  #state = null;

  constructor(days, { colourOf, onPick, onError }) {
    Object.assign(this, { days, colourOf, onPick, onError });
    this.canvas = byId("overview");
    byId("day").append(...days.map((day) => element("option", {}, day.name)));
    byId("day").onchange = () => this.#open(byId("day").selectedIndex);
    this.canvas.onclick = (event) => {
      this.cursor = this.#timeAt(event.offsetX);
      this.pick();
    };
    addEventListener("resize", () => this.#draw());
    this.#open(0);
  }

  update(state) {
    const isRenewed = state.revision !== this.#state?.revision || state.machine !== this.#state.machine;
    this.#state = state;
    if (isRenewed) this.#load();
    else this.#draw();
  }

  // Put the cursor on a span, in whichever day has it.
  follow(span) {
    const index = this.days.findIndex((day) => day.files.some(([number]) => number === span.recording));
    if (index !== this.index) this.#open(index);
    this.cursor = this.#dayTime(span.recording, (span.start + span.end) / 2);
    this.zoom(1);
  }

  move(direction) {
    this.cursor = clamp(this.cursor + (direction * (this.end - this.start)) / 50, ...this.whole);
    this.zoom(1);
  }

  zoom(factor) {
    const [first, last] = this.whole;
    const width = Math.min(last - first, Math.max(NARROWEST_S, (this.end - this.start) / factor));
    if (factor === 1 && this.cursor >= this.start && this.cursor <= this.end) return this.#draw();
    this.start = clamp(this.cursor - width / 2, first, last - width);
    this.end = this.start + width;
    return this.#load();
  }

  // Hear the moment at the cursor, or the nearest one that was recorded.
  pick() {
    const distance = ([, first, last]) => Math.max(first - this.cursor, this.cursor - last);
    const [recording, first, last] = this.days[this.index].files.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const start = Number(clamp(this.cursor - first - HEARD_S / 2, 0, last - first - HEARD_S).toFixed(2));
    this.onPick({ recording, start, end: Math.min(start + HEARD_S, last - first) });
  }

  #open(index) {
    const files = this.days[index].files;
    this.index = index;
    byId("day").selectedIndex = index;
    this.whole = [files[0][1], files.at(-1)[2]];
    [this.start, this.end] = this.whole;
    this.cursor = this.start;
    this.#load();
  }

  async #load() {
    if (!this.#state) return;
    const request = { machine: this.#state.machine, day: this.index, start: this.start, end: this.end };
    this.latest = request;
    const predictions = await get("predictions", request).catch(this.onError);
    if (!predictions || this.latest !== request) return;
    this.#predictions = predictions;
    this.#draw();
  }

  #dayTime(recording, seconds) {
    const file = this.days[this.index].files.find(([number]) => number === recording);
    return file ? file[1] + seconds : NaN;
  }

  #x(time) {
    return MARGIN + ((time - this.start) / (this.end - this.start)) * (this.canvas.clientWidth - MARGIN);
  }

  #timeAt(x) {
    return this.start + clamp((x - MARGIN) / (this.canvas.clientWidth - MARGIN), 0, 1) * (this.end - this.start);
  }

  #draw() {
    if (!this.#state) return;
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.#drawLanes(pen);
    this.#drawText(pen);
  }

  #drawLanes(pen) {
    const bar = (start, end, [top, height], colour) => {
      const left = Math.floor(this.#x(start));
      pen.fillStyle = colour;
      pen.fillRect(left, top, Math.max(2, Math.ceil(this.#x(end)) - left), height);
    };
    for (const [, first, last] of this.days[this.index].files) {
      for (const lane of Object.values(LANES)) bar(first, last, lane, "#f0f0f0");
    }
    const { labels, confidence } = this.#predictions;
    const step = (this.end - this.start) / labels.length;
    const [top, height] = LANES.Confidence;
    labels.forEach((label, column) => {
      if (!label) return;
      const time = this.start + column * step;
      bar(time, time + step, LANES.Predicted, this.colourOf(label));
      bar(time, time + step, [top + height * (1 - confidence[column]), height * confidence[column]], "#667");
    });
    for (const { recording, start, end, label } of this.#state.answers) {
      bar(this.#dayTime(recording, start), this.#dayTime(recording, end), LANES.Answers, this.colourOf(label));
    }
    bar(this.cursor, this.cursor, [0, 110], "#000");
    pen.clearRect(0, 0, MARGIN, this.canvas.clientHeight);
  }

  #drawText(pen) {
    pen.fillStyle = "#444";
    pen.font = "12px system-ui, sans-serif";
    for (const [name, [top]] of Object.entries(LANES)) pen.fillText(name, 0, top + 19);
    if (!this.#state.has_model) pen.fillText("Train to see predictions here.", MARGIN + 8, LANES.Predicted[0] + 19);
    const tick = TICKS_S.find((step) => this.#x(this.start + step) - MARGIN > 70) ?? TICKS_S.at(-1);
    for (let time = Math.ceil(this.start / tick) * tick; time < this.end; time += tick) {
      pen.fillRect(this.#x(time), 108, 1, 6);
      if (this.#x(time) < this.canvas.clientWidth - 50) pen.fillText(clock(time), this.#x(time), 127);
    }
  }
}

// One trial: the players, the answer, then the axes. The server keeps the rules; this only makes them pleasant.
// Users' text goes in as text nodes, never as HTML.

const SHARE_TO_PLAY = 0.9;
const MOST_BUTTONS = 11;
const PAUSE_BEFORE_NEXT_MS = 400; // or the second half of a double click would answer the next question
const RESEND_AFTER_MS = 5000;
const views = new WeakMap();

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(label, key, onclick) {
  const made = element("button", { onclick, ariaKeyShortcuts: key || null }, element("span", {}, label));
  if (key && key !== label) made.append(element("kbd", { ariaHidden: "true" }, key));
  return made;
}

class Player {
  constructor(view, name, key, mustHear) {
    Object.assign(this, { view, name, key, mustHear, audio: new Audio() });
    this.button = button("", key, () => this.toggle());
    this.seek = element("input", { type: "range", max: 1, step: "any", value: 0, ariaLabel: `Position ${name}` });
    this.seek.oninput = () => (this.audio.currentTime = this.seek.value * (this.audio.duration || 0));
    this.box = element("div", { className: "player" }, this.button, this.seek, this.audio);
    for (const event of ["timeupdate", "play", "pause", "loadedmetadata"]) this.audio[`on${event}`] = () => view.update();
  }

  // Fetched whole: Safari plays from a server only if it serves ranges.
  async load(url) {
    const response = await fetch(url).catch(() => null);
    const clip = response?.ok && (await response.blob().catch(() => null));
    if (clip) this.audio.src = URL.createObjectURL(clip);
    else if (response?.status === 404) this.view.send({ unplayable: true });
    else this.view.part("problem").textContent = "The audio did not load. Please reload the page.";
  }

  get heard() {
    let seconds = 0;
    const { played, duration } = this.audio;
    for (let i = 0; i < played.length; i++) seconds += played.end(i) - played.start(i);
    return seconds >= SHARE_TO_PLAY * Math.min(this.mustHear, duration || Infinity);
  }

  toggle() {
    if (!this.audio.paused) return this.audio.pause();
    for (const other of this.view.players) other.audio.pause();
    this.view.firstPlayed ??= this.name.toLowerCase() || null;
    this.audio.play().catch(() => {}); // rejected when it is paused before it starts
  }

  update() {
    const { paused, currentTime, duration, played } = this.audio;
    const heard = this.heard && played.length > 0;
    const label = `${!duration ? "Loading" : paused ? "▶\ufe0e Play" : "Pause"} ${this.name}${heard ? " ✓" : ""}`;
    if (this.button.firstChild.textContent !== label) this.button.firstChild.textContent = label;
    this.button.disabled = !duration;
    this.box.classList.toggle("heard", heard);
    this.seek.value = currentTime / duration || 0;
  }

  close() {
    this.audio.pause();
    URL.revokeObjectURL(this.audio.src);
  }
}

class View {
  constructor(root) {
    Object.assign(this, { root, players: [], data: {}, listening: new AbortController() });
    document.addEventListener("keydown", (event) => this.press(event), { signal: this.listening.signal });
  }

  part(id) {
    return this.root.querySelector(`#${id}`);
  }

  show(data) {
    const before = this.data;
    this.data = data;
    if (data.trial !== before.trial) this.showTrial();
    if (data.trial !== before.trial || data.answer !== before.answer) this.showStage(before.trial);
    else if (data.replies !== before.replies) this.wait(0);
    this.part("problem").textContent = data.problem;
    this.update();
  }

  showTrial() {
    const { trial, heading, progress, text, span, language_tag, must_hear } = this.data;
    this.players.forEach((player) => player.close());
    this.firstPlayed = null;
    const seats = must_hear.length > 1 ? [["A", "1"], ["B", "2"]] : [["", "P"]];
    this.players = seats.map((seat, place) => new Player(this, ...seat, must_hear[place]));
    // In turn, since the server prepares both clips when it is asked for the first.
    this.players.reduce((turn, player, place) => turn.then(() => player.load(`clips/${trial}/${place}`)), Promise.resolve());
    this.part("players").replaceChildren(...this.players.map((player) => player.box));
    this.part("heading").textContent = heading;
    Object.assign(this.part("progress"), { value: progress ?? 0, hidden: progress === null });
    Object.assign(this.part("text"), { lang: language_tag ?? "", hidden: !text && !span });
    this.part("text").replaceChildren(...marked(text ?? "", span));
  }

  showStage(earlierTrial) {
    const { prompt, choices, answer, axes } = this.data;
    const chosen = choices.find((choice) => choice.value === answer);
    Object.assign(this, { picked: {}, row: 0 });
    this.part("prompt").textContent = chosen ? `Saved: ${chosen.label}. Now compare them on each point.` : prompt;
    const buttons = () => choices.map(({ value, label, key }) => button(label, key, () => this.answer(value)));
    const controls = chosen ? [] : choices.length > MOST_BUTTONS ? this.slider(choices) : buttons();
    this.part("choices").replaceChildren(...controls);
    this.part("choices").dataset.count = controls.length;
    this.part("axes").replaceChildren(...axes.map((axis, row) => this.axisRow(axis, row)));
    this.part("choices").hidden = !!chosen;
    this.part("axes").hidden = this.part("next").hidden = !chosen;
    this.part("next").onclick = () => this.send({ axes: this.picked });
    this.wait(earlierTrial ? PAUSE_BEFORE_NEXT_MS : 0);
    this.part("trial").focus({ preventScroll: true });
    if (earlierTrial) this.part("heading").scrollIntoView({ block: "nearest" });
  }

  slider(choices) {
    const range = element("input", { type: "range", min: choices[0].value, max: choices.at(-1).value, ariaLabel: "Score" });
    const give = button("", "", () => this.answer(range.value));
    (range.oninput = () => (give.firstChild.textContent = `Give ${range.value}`))();
    return [range, give];
  }

  axisRow([, title, line], row) {
    const about = element("div", {}, element("strong", {}, title), element("p", { className: "quiet" }, line));
    const buttons = this.data.choices.map(({ value, label }) =>
      Object.assign(button(label.replace(" is better", ""), "", () => this.pick(row, value)), { value }),
    );
    return element("div", { className: "axis" }, about, element("div", { className: "row", role: "group", ariaLabel: title }, ...buttons));
  }

  get isOpen() {
    return !this.waiting && this.players.every((player) => player.heard);
  }

  answer(answer) {
    if (this.isOpen) this.send({ answer, first_played: this.firstPlayed });
  }

  pick(row, value) {
    if (this.waiting) return;
    this.picked[this.data.axes[row][0]] = value;
    this.row = Math.min(row + 1, this.data.axes.length - 1);
    this.update();
  }

  send(message) {
    if (this.waiting && !message.unplayable) return;
    this.wait(RESEND_AFTER_MS); // sending twice is harmless, so a lost message can be sent again
    this.trigger("sent", { trial: this.data.trial, ...message });
    this.update();
  }

  wait(milliseconds) {
    clearTimeout(this.waiting);
    this.waiting = milliseconds && setTimeout(() => (this.wait(0), this.update()), milliseconds);
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    // On an Indic or Arabic layout, the key in the same place.
    const key = /^[a-z0-9]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, "");
    const { choices, axes } = this.data;
    const player = this.players.find((player) => player.key === key);
    const choice = choices.find((choice) => choice.key === key);
    const focused = event.composedPath()[0];
    const step = focused.tagName === "INPUT" ? 0 : { ArrowUp: -1, ArrowDown: 1 }[key];
    if (player) player.button.click();
    else if (choice && axes.length) this.pick(this.row, choice.value);
    else if (choice) this.answer(choice.value);
    else if (step && axes.length) this.row = (this.row + step + axes.length) % axes.length;
    else if (event.key === "Enter" && axes.length && !focused.matches("button:focus-visible")) this.part("next").click();
    else return;
    event.preventDefault();
    this.update();
  }

  update() {
    const { axes } = this.data;
    this.players.forEach((player) => player.update());
    for (const control of this.part("choices").children) control.disabled = !this.isOpen;
    [...this.part("axes").children].forEach((line, row) => {
      line.classList.toggle("current", row === this.row);
      for (const choice of line.querySelectorAll("button")) {
        choice.ariaPressed = choice.value === this.picked[axes[row][0]];
        choice.disabled = !!this.waiting;
      }
    });
    const left = axes.length - Object.keys(this.picked).length;
    this.part("next").textContent = left ? `Skip ${left === axes.length ? "these" : "the rest"}` : "Next";
    this.part("next").classList.toggle("primary", !left);
    this.part("next").disabled = !!this.waiting;
    const unheard = !axes.length && !this.players.every((player) => player.heard);
    const hint = axes.length
      ? "Keys: A, B, G (both good) or N (both bad) answer each line in turn. Enter goes on."
      : unheard ? `Play ${this.players.length > 1 ? "both clips" : "the clip"} to answer.` : "\u00a0";
    if (this.part("hint").textContent !== hint) this.part("hint").textContent = hint;
    this.part("hint").classList.toggle("keys", axes.length > 0);
  }

  close() {
    this.listening.abort();
    this.players.forEach((player) => player.close());
  }
}

// The span where it first stands as whole words; failing that, anywhere; failing that, after the text.
function marked(text, span) {
  if (!span) return [text];
  const literal = span.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = text.search(new RegExp(`(?<![\\p{L}\\p{M}\\p{N}])${literal}(?![\\p{L}\\p{M}\\p{N}])`, "u"));
  const start = whole < 0 ? text.indexOf(span) : whole;
  const mark = element("mark", {}, span);
  return start < 0 ? [text && `${text}\n`, mark] : [text.slice(0, start), mark, text.slice(start + span.length)];
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!views.has(parentElement)) views.set(parentElement, new View(parentElement));
  const view = views.get(parentElement);
  view.trigger = setTriggerValue;
  view.show(data);
  return () => {
    view.close();
    views.delete(parentElement);
  };
}

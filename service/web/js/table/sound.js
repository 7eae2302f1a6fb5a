// The table's sounds, and the button that mutes them.

import { loadValue, saveValue } from "../storage/local.js";
import { iconButton } from "../ui/buttons.js";

// Each note is [start, length, from Hz, to Hz]. A cluck has three short ones and a long rising one.
const CLUCK = [
  [0, 0.08, 520, 300],
  [0.16, 0.08, 540, 310],
  [0.32, 0.08, 560, 320],
  [0.5, 0.3, 480, 880],
];
const CHIME = [
  [0, 0.14, 880, 880],
  [0.14, 0.26, 1320, 1320],
];

let audio = null;

/** Browsers let sound start only after a tap or a key, and some only during one. */
function startAudio() {
  if (loadValue("muted") || !document.querySelector(".board")) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, startAudio);

/** @param {OscillatorType} type */
function play(notes, type) {
  if (navigator.userActivation?.hasBeenActive) startAudio();
  if (!audio || loadValue("muted")) return;
  for (const [start, length, from, to] of notes) {
    const at = audio.currentTime + start;
    const oscillator = new OscillatorNode(audio, { type });
    const filter = new BiquadFilterNode(audio, { type: "bandpass", frequency: 1300, Q: 2.5 });
    const volume = new GainNode(audio, { gain: 0 });
    oscillator.frequency
      .setValueAtTime(from, at)
      .exponentialRampToValueAtTime(to, at + length * 0.7);
    volume.gain
      .setValueAtTime(0, at)
      .linearRampToValueAtTime(0.5, at + 0.012)
      .linearRampToValueAtTime(0, at + length);
    oscillator.connect(filter).connect(volume).connect(audio.destination);
    oscillator.start(at);
    oscillator.stop(at + length);
  }
}

export const playCluck = () => play(CLUCK, "sawtooth");
export const playChime = () => play(CHIME, "sine");

export function muteButton(redraw) {
  const isMuted = loadValue("muted", false);
  const toggle = () => {
    saveValue("muted", !isMuted);
    redraw();
  };
  return iconButton("Mute", isMuted ? "muted" : "sound", toggle, { "aria-pressed": isMuted });
}

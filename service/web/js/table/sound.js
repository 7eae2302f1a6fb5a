// The cluck sound, and the button that mutes it.

import { loadValue, saveValue } from "../storage/local.js";
import { iconButton } from "../ui/buttons.js";

// Three short notes and a long rising one. Each is [start, length, from Hz, to Hz].
const NOTES = [
  [0, 0.08, 520, 300],
  [0.16, 0.08, 540, 310],
  [0.32, 0.08, 560, 320],
  [0.5, 0.3, 480, 880],
];

let audio = null;

// Browsers let sound start only from a tap or a key.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    if (loadValue("muted") || !document.querySelector(".board")) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume();
  });
}

export function playCluck() {
  if (!audio || loadValue("muted")) return;
  for (const [start, length, from, to] of NOTES) {
    const at = audio.currentTime + start;
    const oscillator = new OscillatorNode(audio, { type: "sawtooth" });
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

export function muteButton(redraw) {
  const isMuted = loadValue("muted", false);
  const toggle = () => {
    saveValue("muted", !isMuted);
    redraw();
  };
  return iconButton("Mute", isMuted ? "muted" : "sound", toggle, { "aria-pressed": isMuted });
}

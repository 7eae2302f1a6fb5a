// The cluck, made by an oscillator, and the button that mutes it.

import { recall, remember } from "../api/memory.js";
import { iconButton } from "../ui/controls.js";

// Three clipped notes and a long rising one. Each is [start, length, from Hz, to Hz].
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
    if (recall("muted") || !document.querySelector(".yard")) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume();
  });
}

export function cluck() {
  if (!audio || recall("muted")) return;
  for (const [start, length, from, to] of NOTES) {
    const at = audio.currentTime + start;
    const voice = new OscillatorNode(audio, { type: "sawtooth" });
    const beak = new BiquadFilterNode(audio, { type: "bandpass", frequency: 1300, Q: 2.5 });
    const loudness = new GainNode(audio, { gain: 0 });
    voice.frequency.setValueAtTime(from, at).exponentialRampToValueAtTime(to, at + length * 0.7);
    loudness.gain
      .setValueAtTime(0, at)
      .linearRampToValueAtTime(0.5, at + 0.012)
      .linearRampToValueAtTime(0, at + length);
    voice.connect(beak).connect(loudness).connect(audio.destination);
    voice.start(at);
    voice.stop(at + length);
  }
}

export function muteButton(redraw) {
  const isMuted = recall("muted", false);
  const toggle = () => {
    remember("muted", !isMuted);
    redraw();
  };
  return iconButton("Mute", isMuted ? "muted" : "sound", toggle, { "aria-pressed": isMuted });
}

// Keeps frames from queueing up behind a slow GPU.

/** Firefox asks the GPU what has finished only every 100 ms, so a frame that is heard of within this was not slow. */
const PROMPT_MS = 130;

/** Counts the frames that the GPU has not finished. It allows one, and more only while they all finish promptly. */
export class Backlog {
  unfinished = 0;
  allowed = 1;

  get isFull() {
    return this.unfinished >= this.allowed;
  }

  add() {
    this.unfinished++;
  }

  /** @param {number} milliseconds since the frame was added */
  finish(milliseconds) {
    if (milliseconds > PROMPT_MS) this.allowed = 1;
    else if (this.isFull) this.allowed++;
    this.unfinished--;
  }
}

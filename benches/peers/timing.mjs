// The timing that the JavaScript peers share.
import { readFileSync, writeFileSync } from "node:fs";

const MOST_RUNS = 400;
const MILLISECONDS = 4000;

/** @typedef {{ op: string, inputs: number[], value?: [number, number, number] }} GraphNode */

/**
 * @param {string} version
 * @param {(nodes: GraphNode[]) => () => string | Promise<string>} build Makes a fresh graph, and gives what is timed.
 */
export async function time(version, build) {
  const nodes = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const times = [];
  let text = "";
  for (const end = performance.now() + MILLISECONDS; times.length < MOST_RUNS && performance.now() < end; ) {
    const generate = build(nodes);
    const start = performance.now();
    text = await generate();
    times.push(performance.now() - start);
  }
  writeFileSync(process.argv[3], text);
  console.log(JSON.stringify({ version, times }));
}

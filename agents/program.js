#!/usr/bin/env node
// An outside program in JavaScript. It captures if it can, and otherwise moves at random.

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, id, moves, seed } = JSON.parse(line);
  if (type === "hello") {
    console.log(JSON.stringify({ protocol: 1 }));
  } else if (type === "decide") {
    const capture = moves.findIndex((move) => move.captured.length > 0);
    console.log(JSON.stringify({ id, move: capture >= 0 ? capture : seed % moves.length }));
  }
});

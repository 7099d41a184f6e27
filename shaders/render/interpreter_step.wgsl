//! Runs the step at `next`, with one of the interpreter's three sets of cases.
// Opcode, destination and length; then the operands, which continue in the following words.
let word = tape[next];
let more = next + 1u;
$operands
var out = operand_0;
next += word.x >> 24u;
switch word.x & 0xffffu {
    $cases
    default: {}
}
write_register((word.x >> 16u) & 0xffu, out);

"""Turns a kernel's PTX into a shared library for the CPU: `python translate.py PTX LIBRARY`.

It knows only the instructions that LLVM writes for ludosim's kernels, and fails on any other.
"""

import re
import subprocess
import sys
from pathlib import Path

OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "rem": "%", "and": "&", "or": "|", "xor": "^"}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
SPECIAL = {"%tid.x": "thread", "%ntid.x": "size", "%ctaid.x": "block"}
TYPE = re.compile(r"[bus](8|16|32|64)(x2)?|pred")


def c_type(kind, widen=1):
    return "uint8_t" if kind == "pred" else f"{'' if kind[0] == 's' else 'u'}int{int(kind[1:]) * widen}_t"


def c_name(operand):
    return SPECIAL.get(operand) or operand.replace("%", "v_").replace("$", "_")


def cast(kind, operand):
    return f"(({c_type(kind)})(uint64_t){c_name(operand)})"


def listed(operand):
    return [each.strip() for each in operand.strip("{}").split(",")]


def address(operand, size, space):
    base, _, offset = operand.strip("[]").partition("+")
    return f"checked((uint64_t){c_name(base)} + ({offset or 0}), {size}, {int(space == 'global')})"


def access(name, words, kind, operands):
    """A load or a store."""
    registers, place = operands if name == "ld" else operands[::-1]
    if words[0] == "param":
        return f"{c_name(registers)} = *(uint64_t *)parameters[{place.strip('[]').rpartition('_')[2]}];"
    registers = listed(registers)
    pointer = f"{c_type(kind)} *at = {address(place, len(registers) * int(kind[1:]) // 8, words[0])};"
    form = "{register} = at[{index}];" if name == "ld" else "at[{index}] = {register};"
    return pointer + "".join(
        form.format(register=c_name(each), index=at) for at, each in enumerate(registers)
    )


def move(kind, target, source):
    """Braces join or part the pieces of a register."""
    bits = 1 if kind == "pred" else int(kind[1:]) // max(len(listed(target)), len(listed(source)))
    pieces = (f"(uint64_t){c_name(each)} << {bits * at}" for at, each in enumerate(listed(source)))
    whole = f"uint64_t whole = {' | '.join(pieces)};"
    return whole + "".join(
        f"{c_name(each)} = whole >> {bits * at};" for at, each in enumerate(listed(target))
    )


def value_of(name, words, kinds, sources):
    kind = kinds[-1]
    if kind.endswith("x2"):
        halves = ([f"({c_name(each)} >> {shift})" for each in sources] for shift in (0, 16))
        low, high = (f"(uint32_t)(uint16_t)({value_of(name, words, [kind[:-2]], each)})" for each in halves)
        return f"{low} | {high} << 16"
    a, b, c = [*(cast(kind, each) for each in sources), None, None, None][:3]
    bits = 1 if kind == "pred" else int(kind[1:])
    match name, *words[:1]:
        case ("mul", "hi"):
            return f"(__int128){a} * {b} >> {bits}"
        case ("mul" | "mad", "lo" | "wide"):
            added = c_name(sources[2]) if name == "mad" else 0
            return f"(uint64_t){a} * (uint64_t){b} + {added}"
        case ("setp", comparison):
            return f"{a} {COMPARISONS[comparison]} {b}"
        case ("selp", _):
            return f"{c} ? {a} : {b}"
        case ("min" | "max", _):
            return f"{a} {'<' if name == 'min' else '>'} {b} ? {a} : {b}"
        case ("abs", _):
            return f"{a} < 0 ? -{a} : {a}"
        case ("neg", _):
            return f"-{a}"
        case ("not", _):
            return f"!{a}" if kind == "pred" else f"~{a}"
        case ("shl", _):
            return f"{cast('u32', sources[1])} < {bits} ? (uint64_t){a} << {cast('u32', sources[1])} : 0"
        case ("shr", _):
            return (
                f"(__int128){a} >> ({cast('u32', sources[1])} < {bits} ? {cast('u32', sources[1])} : {bits})"
            )
        case ("shf", side) if "wrap" in words:
            both = f"((uint64_t){b} << 32 | {a})"
            return f"{both} << ({c} & 31) >> 32" if side == "l" else f"{both} >> ({c} & 31)"
        case ("bfe", _):
            return f"({c_type(kind)})((uint64_t){a} << ({bits} - {b} - {c})) >> ({bits} - {c})"
        case ("cvt", _) if len(words) == 2:
            return f"({c_type(kinds[0])}){a}"
        case ("cvta", _):
            return a
        case ("prmt", "b32") if len(words) == 1:
            return f"permuted({a}, {b}, {c})"
        case ("popc", _):
            return f"__builtin_popcountll({a})"
        case ("clz", _):
            return f"{a} ? __builtin_clzll({a}) - {64 - bits} : {bits}"
        case ("activemask", _):
            return "0xFFFFFFFF"
        case ("vote", "sync") if "ballot" in words:
            return f"ballot({a})"
    return f"{a} {OPERATORS[name]} {b}"


def float_value_of(name, words, sources):
    """Registers hold the bits of doubles."""
    a, b, c = [*(f"as_double({c_name(each)})" for each in sources), None, None][:3]
    match name, *words:
        case ("cvt", "rn", "f64", kind):
            return f"as_bits({cast(kind, sources[0])})"
        case ("cvt", "rzi", kind, "f64"):
            return f"({c_type(kind)}){a}"
        case ("rcp", "rn", "f64"):
            return f"as_bits(1 / {a})"
        case ("fma", "rn", "f64"):
            return f"as_bits({a} * {b} + {c})"
    return f"as_bits({a} {OPERATORS[name]} {b})"


def statement(line):
    guard, opcode, rest = re.fullmatch(r"(@!?%\w+)?\s*(\S+)\s*(.*)", line, re.DOTALL).groups()
    name, *words = opcode.split(".")
    kinds, operands = list(filter(TYPE.fullmatch, words)), re.findall(r"\{.*?\}|[^,\s]+", rest)
    if name == "ret":
        code = "return;"
    elif name == "bra":
        code = f"goto {c_name(operands[0])};"
    elif name in ("ld", "st"):
        code = access(name, words, kinds[0], operands)
    elif name == "mov":
        code = move(kinds[0], *operands)
    elif (name, *words[:2]) == ("atom", "global", "add"):
        code = access("ld", words, kinds[0], operands[:2]) + f"*at += {c_name(operands[2])};"
    elif "f64" in words:
        code = f"{c_name(operands[0])} = {float_value_of(name, words, operands[1:])};"
    else:
        code = f"{c_name(operands[0])} = {value_of(name, words, kinds, operands[1:])};"
    return f"if ({c_name(guard[1:]) if guard else 1}) {{ {code} }}"


def declaration(line):
    if found := re.fullmatch(r"\.reg \.(\w+)\s+(%\w+)(?:<(\d+)>)?", line):
        kind, name, count = found.groups()
        names = [f"{name}{number}" for number in range(int(count))] if count else [name]
        return f"{c_type(kind)} {', '.join(map(c_name, names))};"
    space, alignment, name, values = re.fullmatch(r"\.(\w+) \.align (\d+) \.b8\s+(\S+)(.*)", line).groups()
    array = f"_Alignas({alignment}) uint8_t {c_name(name)}{values};"
    if space == "local":  # a GPU's stack starts with anything, too
        return f"{array} memset({name.partition('[')[0]}, 0xCD, sizeof {name.partition('[')[0]});"
    return f'__attribute__((section("constants"))) {array}'


def translated(ptx):
    ptx = re.sub(r"\b0d([0-9A-F]{16})", r"0x\1", re.sub(r"//.*", "", ptx))
    head, body = re.fullmatch(r"(.*)\.visible \.entry entry\(.*?\)\s*\{(.*)\}\s*", ptx, re.DOTALL).groups()
    lines = ['#include "kernel.h"', *map(declaration, re.findall(r"^(\.global .*);", head, re.MULTILINE))]
    lines.append("void entry(void **parameters, uint32_t block, uint32_t size, uint32_t thread) {")
    lines.append("uint64_t _;")  # PTX's name for a result that is thrown away
    body = re.sub(r"(?m)^\s*([{}])\s*", r"\1;", body)  # a brace that opens or closes a scope
    for line in re.findall(r"\$\w+:|[^;\s][^;]*;", body):
        if line.endswith(":"):
            lines.append(f"{c_name(line)};")
        elif line in ("{;", "};") or line.startswith(".pragma"):
            lines.append(line[0] * (len(line) == 2))
        else:
            lines.append((declaration if line.startswith(".") else statement)(line[:-1]))
    return "\n".join([*lines, "}"])


if __name__ == "__main__":
    ptx, library = sys.argv[1:]
    flags = ["-O0", "-w", "-shared", "-fPIC", "-fwrapv", f"-I{Path(__file__).parent}"]
    source = translated(Path(ptx).read_text())
    subprocess.run(["cc", *flags, "-xc", "-", "-o", library], input=source, text=True, check=True)

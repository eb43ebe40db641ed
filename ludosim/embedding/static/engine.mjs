// Loading bot.wasm and calling its functions, which take and give their data in one message.

const FORMAT = 2;
const PAGE_BYTES = 65536;

export async function loadEngine(source) {
  const bytes = typeof source === "string" || source instanceof URL ? await download(source) : source;
  const module = await WebAssembly.compile(bytes).catch((cause) => {
    throw new Error(
      `bot.wasm cannot be loaded; check its address, and that SIMD is supported (${cause.message})`,
      { cause },
    );
  });
  const [section] = WebAssembly.Module.customSections(module, "settings");
  const settings = section && JSON.parse(new TextDecoder().decode(section));
  if (settings?.format !== FORMAT) {
    throw new Error(
      "bot.wasm does not belong to these scripts; copy the whole folder from ludosim embed again",
    );
  }
  const memory = new WebAssembly.Memory({ initial: Math.ceil(settings.heap / PAGE_BYTES) });
  const stack = new WebAssembly.Global({ value: "i32", mutable: true }, settings.stackTop);
  const table = new WebAssembly.Table({ element: "anyfunc", initial: 0 });
  const env = { __linear_memory: memory, __stack_pointer: stack, __indirect_function_table: table };
  const { exports } = await WebAssembly.instantiate(module, { env });
  unpack(module, settings.row, new Int16Array(memory.buffer, settings.stackTop));
  return new Engine(settings, exports, memory);
}

// The file has each distinct row of the memory once: all low bytes, then all high ones, with the sign lowest.
function unpack(module, rowLength, memory) {
  const bytes = new Uint8Array(WebAssembly.Module.customSections(module, "rows")[0]);
  const numbers = new Int16Array(bytes.length / 2);
  for (let at = 0; at < numbers.length; at++) {
    const unsigned = bytes[at] | (bytes[numbers.length + at] << 8);
    numbers[at] = (unsigned >> 1) ^ -(unsigned & 1);
  }
  new Uint32Array(WebAssembly.Module.customSections(module, "order")[0]).forEach((row, place) => {
    memory.set(numbers.subarray(row * rowLength, (row + 1) * rowLength), place * rowLength);
  });
}

async function download(address) {
  const isFile =
    address instanceof URL ? address.protocol === "file:" : !/^(https?|data|blob):/.test(address);
  if (isFile && globalThis.process?.versions?.node) {
    const name = "node:fs/promises"; // in a variable, so that bundlers for browsers leave it alone
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    return readFile(String(address).startsWith("file:") ? new URL(address) : address);
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} cannot be fetched: the server answered ${response.status}`);
  return response.arrayBuffer();
}

class Engine {
  #exports;
  #memory;
  #arguments;
  #buffer;
  #message;

  constructor(settings, exports, memory) {
    this.settings = settings;
    this.#exports = exports;
    this.#memory = memory;
    const arrays = settings.arrays.flatMap(([address, length]) => [address, BigInt(length)]);
    this.#arguments = [BigInt(settings.heap), ...arrays];
  }

  // A typed array for each field, or a list of them for a table. A call may enlarge the memory, and so end them.
  get message() {
    if (this.#buffer !== this.#memory.buffer) {
      this.#buffer = this.#memory.buffer;
      const fields = Object.entries(this.settings.message);
      this.#message = Object.fromEntries(fields.map(([name, field]) => [name, this.#view(...field)]));
    }
    return this.#message;
  }

  #view(kind, address, [length, columns]) {
    const items = new globalThis[kind](this.#buffer, address, length * (columns ?? 1));
    return columns
      ? Array.from({ length }, (_, row) => items.subarray(row * columns, (row + 1) * columns))
      : items;
  }

  call(name, ...numbers) {
    const result = Number(this.#exports[name](...this.#arguments, ...numbers.map(BigInt)));
    if (result === this.settings.codes.outOfMemory)
      throw new Error("the search ran out of memory; embed a lower depth");
    return result;
  }
}

// What Emscripten has in scope for imports.js.
declare function addToLibrary(functions: object): void;
declare function UTF8ToString(pointer: number): string;
declare function stringToNewUTF8(text: string): number;
declare function _malloc(bytes: number): number;
declare const HEAPU8: Uint8Array;
declare const HEAPU32: Uint32Array;
declare const wasmMemory: WebAssembly.Memory;
declare const Module: import('../../../../integrations/npm/instance.js').Imports;

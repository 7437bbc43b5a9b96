import { isUtf8 } from "node:buffer";
import { X509Certificate } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { messageOf, UsageError } from "../../suites/model/errors.ts";

const LARGEST_BODY_MIB = 16;
export const STANDARD_INPUT = "standard input";

/** Reads no further than the limit, since the file may be a pipe or a device. */
function readBounded(file: string, mostMib: number): Buffer {
  const buffer = Buffer.allocUnsafe(mostMib * 1024 * 1024 + 1);
  let descriptor: number | undefined;
  let length = 0;
  try {
    descriptor = file === STANDARD_INPUT ? 0 : openSync(file, "r");
    if (fstatSync(descriptor).size >= buffer.length) length = buffer.length;
    for (let read = -1; read !== 0 && length < buffer.length; length += read) {
      read = readSync(descriptor, buffer, length, buffer.length - length, null);
    }
    if (length === buffer.length) throw new Error(`it is larger than ${mostMib} MiB`);
    return buffer.subarray(0, length);
  } catch (error) {
    throw new UsageError(`cannot read ${file}: ${messageOf(error)}.`);
  } finally {
    if (descriptor) closeSync(descriptor);
  }
}

export function readText(file: string, mostMib: number): string {
  const bytes = readBounded(file, mostMib);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UsageError(`cannot read ${file}: it is not UTF-8 text.`);
  return new TextDecoder().decode(bytes);
}

/** As curl reads its arguments: `@FILE`, or the text itself. */
export function textOrFile(text: string): Buffer {
  const bytes = text.startsWith("@") ? readBounded(text.slice(1), LARGEST_BODY_MIB) : Buffer.from(text);
  if (bytes.length === 0) throw new UsageError("is empty.");
  return bytes;
}

export function hexOrFile(text: string): Buffer {
  if (text.startsWith("@")) return readBounded(text.slice(1), LARGEST_BODY_MIB);
  const digits = text.replace(/^\s*0x|\s/gi, "");
  if (!/^([0-9a-f]{2})*$/i.test(digits)) {
    throw new UsageError(
      "takes a serialised protobuf message, in hex or as @FILE. `protoc --encode` makes one from text.",
    );
  }
  return Buffer.from(digits, "hex");
}

export function certificateFile(file: string): Buffer {
  const pem = Buffer.from(new TextDecoder().decode(readBounded(file, 1)));
  try {
    new X509Certificate(pem);
  } catch {
    throw new UsageError(`${file} holds no PEM certificate.`);
  }
  return pem;
}

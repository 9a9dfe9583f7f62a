/** A data file is one JavaScript assignment of strict JSON. It is parsed, and never run. */
import { MAX_RECORD_BYTES, MIB } from "../limits.ts";
import { damagedFile, notAnExport, overLimit } from "./errors.ts";
import type { DataFile } from "./layout.ts";
import { type Element, Splitter } from "./splitter.ts";

/** `\s` also covers a byte order mark. */
const ASSIGNMENT = /^\s*(?:[\w$. ]+=\s*)?/;
const MAX_ASSIGNMENT_BYTES = 1024;
const UTF16_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

type Transcoder = (chunk: Buffer) => Buffer;

/** The file's list, in batches. `onBytes` hears how much of the file has been read. */
export async function* readList(
  file: DataFile,
  onBytes?: (bytes: number) => void,
): AsyncGenerator<Element[]> {
  const splitter = new Splitter(file.label, file.kind === "messages");
  let isFirst = true;
  for await (const chunk of readJsonBytes(file, onBytes)) {
    if (isFirst && chunk.toString("latin1", 0, 1) !== "[") {
      throw notAnExport(file.label, "does not hold a list of records");
    }
    yield splitter.push(isFirst ? chunk.subarray(1) : chunk);
    isFirst = false;
  }
  splitter.end();
}

/** The whole value of a small file, such as the manifest. */
export async function readValue(file: DataFile): Promise<unknown> {
  if (file.bytes > MAX_RECORD_BYTES) {
    throw overLimit(file.label, `more than ${MAX_RECORD_BYTES / MIB} MiB`);
  }
  const chunks: Buffer[] = [];
  for await (const chunk of readJsonBytes(file)) chunks.push(chunk);
  const json = Buffer.concat(chunks).toString().trimEnd().replace(/;$/, "");
  // As a list of one, so that the limit on nesting holds here too.
  const [element] = new Splitter(file.label, false).push(Buffer.from(`${json}]`));
  if (element?.value === undefined) throw damagedFile(file.label, "is cut off or damaged");
  return element.value;
}

/** The right side of the assignment in UTF-8, whichever way an editor has saved the file. */
async function* readJsonBytes(
  file: DataFile,
  onBytes?: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  let toUtf8: Transcoder | undefined;
  for await (const chunk of withWholeHead(file.read())) {
    onBytes?.(chunk.length);
    if (toUtf8) {
      yield toUtf8(chunk);
    } else {
      toUtf8 = transcoderFor(chunk);
      yield afterAssignment(toUtf8(chunk), file.label);
    }
  }
}

/** The same bytes, with at least one chunk, and the first long enough to hold the assignment. */
async function* withWholeHead(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes: Buffer = head ? Buffer.concat([head, chunk]) : chunk;
    head = head && bytes.length < MAX_ASSIGNMENT_BYTES ? bytes : undefined;
    if (!head) yield bytes;
  }
  if (head) yield head;
}

function transcoderFor(head: Buffer): Transcoder {
  const encoding = UTF16_MARKS[head.toString("hex", 0, 2)];
  if (!encoding) return (chunk) => chunk;
  const decoder = new TextDecoder(encoding);
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }));
}

function afterAssignment(head: Buffer, label: string): Buffer {
  const assignment = ASSIGNMENT.exec(head.toString("utf8", 0, MAX_ASSIGNMENT_BYTES))?.[0] ?? "";
  const json = head.subarray(Buffer.byteLength(assignment));
  if (json.length === 0) throw damagedFile(label, "is empty or cut off");
  return json;
}

// A model file for llama.cpp with no learnt weights: whatever the prompt, it says one text and stops.
// The format is GGUF version 3: a header, typed metadata, a description of each tensor, then their data.

const [UINT32, FLOAT32, STRING, ARRAY, INT32] = [4, 6, 8, 9, 5];
const [NORMAL, UNKNOWN, CONTROL, BYTE] = [1, 2, 3, 6];
const WIDTH = 32;
const ALIGNMENT = 32;

const bytesOf = (typed: Uint32Array | Float32Array | BigUint64Array) => Buffer.from(typed.buffer);
const word = (value: number) => bytesOf(Uint32Array.of(value));
const long = (value: number) => bytesOf(BigUint64Array.of(BigInt(value)));
const float = (value: number) => bytesOf(Float32Array.of(value));
const string = (text: string) => Buffer.concat([long(Buffer.byteLength(text)), Buffer.from(text)]);

const field = (key: string, type: number, ...value: Buffer[]) => Buffer.concat([string(key), word(type), ...value]);
const list = (key: string, type: number, items: Buffer[]) =>
  field(key, ARRAY, word(type), long(items.length), ...items);

interface Tensor {
  name: string;
  shape: number[];
  values: Float32Array;
}

function tensor(name: string, shape: number[], fill = 0): Tensor {
  return { name: `${name}.weight`, shape, values: new Float32Array(shape.reduce((a, b) => a * b)).fill(fill) };
}

/** `answer` becomes a single token. The prompt is read a byte at a time. */
export function tinyModel(answer: string): Buffer {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${Buffer.of(byte).toString('hex').toUpperCase()}>`);
  const tokens = ['<unk>', '<s>', '</s>', answer.replaceAll(' ', '▁'), '▁', ...bytes];
  const kinds = [UNKNOWN, CONTROL, CONTROL, NORMAL, NORMAL, ...bytes.map(() => BYTE)];
  const [end, said] = [2, 3];

  // The one layer adds nothing, so each token alone picks the next: the answer leads to the end, all others to the answer.
  const embedding = tensor('token_embd', [WIDTH, tokens.length]);
  for (const token of tokens.keys()) embedding.values[token * WIDTH + (token === said ? 1 : 0)] = 1;
  const output = tensor('output', [WIDTH, tokens.length]);
  output.values[said * WIDTH] = 20;
  output.values[end * WIDTH + 1] = 20;
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  const tensors = [
    embedding,
    output,
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => tensor(name, [WIDTH], 1)),
    ...matrices.map((name) => tensor(`blk.0.${name}`, [WIDTH, WIDTH])),
  ];

  const sizes = {
    context_length: 65_536,
    embedding_length: WIDTH,
    feed_forward_length: WIDTH,
    block_count: 1,
    'attention.head_count': 1,
  };
  const metadata = [
    field('general.architecture', STRING, string('llama')),
    ...Object.entries(sizes).map(([key, size]) => field(`llama.${key}`, UINT32, word(size))),
    field('llama.attention.layer_norm_rms_epsilon', FLOAT32, float(1e-6)),
    field('tokenizer.ggml.model', STRING, string('llama')),
    list('tokenizer.ggml.tokens', STRING, tokens.map(string)),
    list('tokenizer.ggml.token_type', INT32, kinds.map(word)),
  ];
  return fileOf(metadata, tensors);
}

/** Every row has 32 floats, so each tensor ends on the alignment by itself. */
function fileOf(metadata: Buffer[], tensors: Tensor[]): Buffer {
  const parts = [Buffer.from('GGUF'), word(3), long(tensors.length), long(metadata.length), ...metadata];
  let offset = 0;
  for (const { name, shape, values } of tensors) {
    // Type 0 is a 32-bit float.
    parts.push(string(name), word(shape.length), ...shape.map(long), word(0), long(offset));
    offset += values.byteLength;
  }
  const head = Buffer.concat(parts);
  const padding = Buffer.alloc(Math.ceil(head.length / ALIGNMENT) * ALIGNMENT - head.length);
  return Buffer.concat([head, padding, ...tensors.map(({ values }) => bytesOf(values))]);
}

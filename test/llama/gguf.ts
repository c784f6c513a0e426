// A one-layer Llama with random weights and a token for each byte, as a GGUF file. It writes noise, within any grammar.
const WIDTH = 32
const ALIGNMENT = 32
const TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 }
const TOKEN_KINDS = { normal: 1, unknown: 2, control: 3, byte: 6 }

const bytesOf = (array) => Buffer.from(array.buffer)
const uint64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)))
const WRITERS = {
  uint32: (value) => bytesOf(Uint32Array.of(value)),
  int32: (value) => bytesOf(Int32Array.of(value)),
  float32: (value) => bytesOf(Float32Array.of(value)),
  bool: (value) => Buffer.of(Number(value)),
  string: (value) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]),
}
const { uint32, string } = WRITERS

function field([key, type, value]) {
  if (!Array.isArray(value)) return [string(key), uint32(TYPES[type]), WRITERS[type](value)]
  return [string(key), uint32(TYPES.array), uint32(TYPES[type]), uint64(value.length), ...value.map(WRITERS[type])]
}

const TOKENS = [
  ['<unk>', 'unknown'],
  ['<s>', 'control'],
  ['</s>', 'control'],
  ['<|im_start|>', 'control'],
  ['<|im_end|>', 'control'],
  ...Array.from({ length: 256 }, (_, byte) => [`<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`, 'byte']),
  // Without this token, or with a space prefix, no text fits a schema's grammar.
  ['▁', 'normal'],
]

export const TURN_START_TOKEN = TOKENS.findIndex(([text]) => text === '<|im_start|>')

const FIELDS = [
  ['general.architecture', 'string', 'llama'],
  ['llama.context_length', 'uint32', 16_384],
  ['llama.embedding_length', 'uint32', WIDTH],
  ['llama.feed_forward_length', 'uint32', WIDTH],
  ['llama.block_count', 'uint32', 1],
  ['llama.attention.head_count', 'uint32', 1],
  ['llama.attention.layer_norm_rms_epsilon', 'float32', 1e-5],
  ['tokenizer.ggml.model', 'string', 'llama'],
  ['tokenizer.ggml.tokens', 'string', TOKENS.map(([text]) => text)],
  ['tokenizer.ggml.scores', 'float32', TOKENS.map(() => 0)],
  ['tokenizer.ggml.token_type', 'int32', TOKENS.map(([, kind]) => TOKEN_KINDS[kind])],
  ['tokenizer.ggml.add_space_prefix', 'bool', false],
]

const TENSORS = [
  ...['token_embd', 'output'].map((name) => [name, [WIDTH, TOKENS.length]]),
  ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [name, [WIDTH]]),
  ...['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name) => [
    `blk.0.${name}`,
    [WIDTH, WIDTH],
  ]),
]

/** Every embedding has 1 in its first place, so that place of an output row is the token's bias. */
function fixedWeight(name, at) {
  if (name.endsWith('norm')) return 1
  if (at % WIDTH !== 0) return undefined
  if (name === 'token_embd') return 1
  if (name !== 'output') return undefined
  // Strings end soon, and hold only ASCII: the server fails on bytes that are not UTF-8.
  const [token] = TOKENS[at / WIDTH]
  return token === '<0x22>' ? 0.3 : /^<0x[89A-F]/.test(token) ? -5 : 0
}

export function tinyModel() {
  let state = 1
  const random = () => {
    state = (state * 48_271) % 2_147_483_647
    return (state / 2_147_483_647 - 0.5) / 10
  }
  const header = [
    Buffer.from('GGUF'),
    uint32(3),
    uint64(TENSORS.length),
    uint64(FIELDS.length),
    ...FIELDS.flatMap(field),
  ]
  const weights = []
  let offset = 0
  for (const [name, shape] of TENSORS) {
    header.push(string(`${name}.weight`), uint32(shape.length), ...shape.map(uint64), uint32(0), uint64(offset))
    // A row is a multiple of the alignment long, so no tensor needs padding.
    const length = shape.reduce((a, b) => a * b)
    const data = bytesOf(Float32Array.from({ length }, (_, at) => fixedWeight(name, at) ?? random()))
    weights.push(data)
    offset += data.length
  }
  const start = Buffer.concat(header)
  return Buffer.concat([start, Buffer.alloc((ALIGNMENT - (start.length % ALIGNMENT)) % ALIGNMENT), ...weights])
}

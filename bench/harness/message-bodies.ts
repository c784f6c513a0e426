// Seeded messages of a repair shop's collector. Ids that differ for each request are left as placeholders.
export const MESSAGE_BYTES = 1500

const WORDS = `hello thanks please sorry today tomorrow morning evening weekend yesterday phone tablet laptop screen
  battery camera speaker charger cable button glass cover water dropped cracked flickers drains restarts freezes slowly
  suddenly again still never always price cost quote warranty receipt original spare part repair replace check collect
  courier address station office parking card cash transfer discount photos contacts backup password update how much
  when where could would should need want think bought tried works stopped after before since about with without the a
  my your it is was and but if not only also very quite left right corner black lines green spots warm noise`.split(
  /\s+/,
)
const VALUES = {
  'device.brand': ['Apple', 'Samsung', 'Xiaomi', 'Google', 'Huawei', 'Lenovo'],
  'device.model': ['14 Pro', 'Galaxy S23', 'Redmi Note 12', 'Pixel 8', 'P60', 'Tab M10'],
  'issue.category': ['display', 'battery', 'charging_port', 'water_damage', 'camera'],
  'issue.symptom': ['no image', 'drains overnight', 'loose connector', 'will not start', 'blurred'],
  'visit.date': ['2026-03-02', '2026-03-11', '2026-04-17', '2026-05-23'],
  'visit.branch': ['north', 'centre', 'airport', 'riverside'],
}
const FIELDS = Object.keys(VALUES) as (keyof typeof VALUES)[]
const STAGES = ['lead', 'qualification', 'data_collection', 'presentation', 'agreement']
const RESPONSES = [
  'ask_field',
  'ask_field',
  'ask_field',
  'ask_optional',
  'present_and_confirm',
  'send_promo',
  'continue',
]

/** A 32-bit linear congruential generator, from 0 to 1. */
export function seededRandom(seed: number): () => number {
  let state = seed
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return state / 2 ** 32
  }
}

/** None of these escalates, since an escalated dialog is cheaper to plan and would stay so for the whole run. */
export function messageBody(ids: Record<string, string>, random: () => number): string {
  const whole = (below: number): number => Math.floor(random() * below)
  const between = (low: number, high: number): number => Number((low + random() * (high - low)).toFixed(2))
  const pick = <Item>(items: Item[]): Item => items[whole(items.length)] as Item
  const words = (count: number): string => Array.from({ length: count }, () => pick(WORDS)).join(' ')
  const first = whole(FIELDS.length)
  const entities = [...FIELDS, ...FIELDS]
    .slice(first, first + 1 + whole(3))
    .map((type) => ({ type, value: pick(VALUES[type]), confidence: between(0.45, 1) }))
  const stage = 1 + whole(STAGES.length - 1)
  const changed = random() < 0.2
  const type = pick(RESPONSES)
  const field = type.startsWith('ask') ? pick(FIELDS) : null
  const message = {
    ...ids,
    channel: 'telegram',
    channel_id: 1,
    text: `${words(4 + whole(24))}?`,
    media: null,
    context: {
      device: { brand: pick(VALUES['device.brand']), model: pick(VALUES['device.model']), serial: whole(2 ** 31) },
      issue: { category: pick(VALUES['issue.category']), symptom: pick(VALUES['issue.symptom']) },
      emotion: { valence: between(-0.4, 0.9), arousal: between(0, 0.75) },
      language: 'en',
      summary: '',
    },
    extracted: {
      entities,
      grouped: Object.fromEntries(entities.map((entity) => [entity.type, [entity.value]])),
      model: 'extractor-small',
      tokens_used: 200 + whole(900),
    },
    funnel: {
      previous_stage: STAGES[changed ? stage - 1 : stage],
      current_stage: STAGES[stage],
      changed,
      behavior_type: field ? 'COLLECT_REQUIRED' : 'PRESENT_AND_CONFIRM',
      masks: { current: whole(63).toString(2).padStart(6, '0'), required: '111111', complete: false },
      response: { type, field, prompt: field && `${words(6)}?` },
      actions: changed ? [{ type: 'update_stage', stage: STAGES[stage] }] : [],
    },
    is_new_client: false,
    is_new_dialog: false,
    block2_duration_ms: 150 + whole(1200),
  }
  const room = Math.max(0, MESSAGE_BYTES - JSON.stringify(message).length)
  message.context.summary = words(room).slice(0, room)
  return JSON.stringify(message)
}

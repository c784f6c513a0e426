import { MODES, TONES } from '../../words/vocabulary.js'
import { field, hinted, type Section } from '../form.js'
import { manualOnly, noModel, noWriter } from '../idle.js'
import { asChoices, OCCASIONS } from '../names.js'

export const BOT: Section[] = [
  {
    title: ['How the bot answers', 'Как отвечает бот'],
    lead: [
      'In auto the bot answers alone. In semi-auto an operator approves each reply. In manual only operators write.',
      'В авто бот отвечает сам. В полуавто каждый ответ одобряет оператор. Вручную пишут только операторы.',
    ],
    fields: [
      field('operator_mode', MODES, 'Mode', 'Режим'),
      field('tone', TONES, 'Tone', 'Тон'),
      field('action_plan', 'plan', 'Action plan', 'План действий'),
    ],
  },
  {
    title: ['What the model is told', 'Что знает модель'],
    lead: [
      'The model under Connections reads both before each reply in a channel. A client can get it to repeat them, so put no secrets here.',
      'Модель из «Подключений» читает оба текста перед каждым ответом в канале. Клиент может их у неё выведать, поэтому не пишите здесь секретов.',
    ],
    fields: [
      hinted(
        field('bot.instructions', 'prose', 'How to behave', 'Как себя вести'),
        'Who it speaks for, how it talks, and when it calls a person.',
        'От чьего имени говорить, как разговаривать и когда звать человека.',
      ),
      hinted(
        field('bot.knowledge', 'prose', 'What it knows', 'Что ей известно'),
        'Prices, address, opening hours and policies, as plain text.',
        'Цены, адрес, часы работы и правила, обычным текстом.',
      ),
    ],
    idle: noModel,
  },
  {
    title: ['Instructions', 'Инструкции'],
    lead: [
      'What the bot is told on one occasion, such as a greeting or a payment.',
      'Что сказать боту для отдельного случая, например приветствия или оплаты.',
    ],
    table: { path: 'prompts', name: ['Occasion', 'Случай'], choices: () => OCCASIONS, newRow: '' },
    fields: [field('', 'prose', 'Instruction', 'Инструкция')],
    idle: noWriter,
  },
  {
    title: ['Several messages in a row', 'Несколько сообщений подряд'],
    lead: [
      'The bot waits until the client stops writing, and answers everything at once.',
      'Бот ждёт, пока клиент допишет, и отвечает на всё сразу.',
    ],
    fields: [
      field('burst.window_seconds', 'span', 'Answer after a pause of', 'Отвечать после паузы'),
      field('burst.max_wait_seconds', 'span', 'But wait no longer than', 'Но ждать не дольше'),
    ],
    idle: manualOnly,
  },
  {
    title: ['One channel apart', 'Отдельный канал'],
    lead: ['Give one channel its own mode or action plan.', 'Свой режим или план действий для отдельного канала.'],
    table: {
      path: 'channel_accounts',
      name: ['Channel', 'Канал'],
      choices: ({ setup }) => asChoices(setup?.channels ?? []),
      newRow: {},
    },
    fields: [
      field('operator_mode', { '': ['As above', 'Как выше'], ...MODES }, 'Mode', 'Режим'),
      field('action_plan', 'plan', 'Action plan', 'План действий'),
    ],
  },
]

import { dialogSetup } from '../setup.js'
import { use } from '../transitions.js'
import { MODE_RULES } from './rules.js'

/** A closed dialog takes these too. */
export const MODE_CHANGES = {
  'mode.set': { description: "An operator sets or clears this dialog's own mode.", actions: 'setOverride' },
  'vip.set': { description: 'An operator marks the client as a VIP, or not.', actions: 'setVip' },
  'settings.changed': { description: "The tenant's settings have changed.", actions: 'takeSettings' },
} as const

export const modeRegion = dialogSetup.createStateConfig({
  description: 'How far the bot may go by itself. It is decided afresh whenever something that bears on it changes.',
  initial: 'deciding',
  on: {
    message: {
      guard: 'bearsOnMode',
      description: 'A message brings another account, priority or mode of its own, or the first agent.',
      target: '.deciding',
    },
    'turn.changed': { description: 'Another agent is in turn.', target: '.deciding' },
    'mode.set': { ...MODE_CHANGES['mode.set'], target: '.deciding' },
    'vip.set': { ...MODE_CHANGES['vip.set'], target: '.deciding' },
    'settings.changed': { ...MODE_CHANGES['settings.changed'], target: '.deciding' },
  },
  states: {
    deciding: {
      description: 'The first rule that holds gives the mode. A dialog never rests here.',
      always: [
        ...MODE_RULES.map(({ test, mode, description, label }) => ({
          guard: use(test, { mode }),
          description,
          ...(label && { meta: { label } }),
          target: mode,
        })),
        { description: 'Nothing asks for a person.', meta: { label: 'otherwise' }, target: 'auto' },
      ],
    },
    auto: { id: 'auto', description: 'The bot answers by itself.' },
    semi_auto: {
      id: 'semi_auto',
      description: 'The bot drafts, and an operator approves.',
      entry: use('endNudges', { mark: 'autoEndedSeq' }),
    },
    manual: {
      id: 'manual',
      description: 'Operators answer, and the bot only notifies.',
      entry: use('endNudges', { mark: 'nudgesEndedSeq' }),
    },
  },
})

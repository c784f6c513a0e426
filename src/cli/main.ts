#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { VERSION } from '../package-files.js'
import { StartError } from '../service/start-error.js'
import { addActionPlanCommand } from './action-plan.js'
import { addChartCommand } from './chart.js'
import { addDemoCommand } from './demo.js'
import { addEscalationsCommand } from './escalations.js'
import { addImportCommand } from './import.js'
import { addMoveCommand } from './move.js'
import { addReplayCommand } from './replay.js'
import { addServeCommand } from './serve.js'
import { UsageError } from './usage-error.js'

const program = new Command('dialog-planner')
  .description('Decides, for every message in a customer chat, whether the bot answers and when a person steps in.')
  .version(VERSION)
  // A mistyped flag is quoted with its value, which may be a URL with a password.
  .configureOutput({ outputError: (text, write) => write(text.replace(/:\/\/.*'/, "://…'")) })
  .exitOverride()

addServeCommand(program)
addDemoCommand(program)
addEscalationsCommand(program)
addActionPlanCommand(program)
addChartCommand(program)
addReplayCommand(program)
addImportCommand(program)
addMoveCommand(program)

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else if (error instanceof UsageError || error instanceof StartError) {
    console.error(`dialog-planner: ${error.message}`)
    process.exitCode = 2
  } else throw error
}

import type { Command } from 'commander'

export function addEscalationsCommand(_program: Command): void {}

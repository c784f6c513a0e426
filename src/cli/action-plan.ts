import type { Command } from 'commander'

export function addActionPlanCommand(_program: Command): void {}

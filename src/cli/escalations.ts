import type { Command } from 'commander'
import type { CheckOptions } from './escalations/check.js'

export function addEscalationsCommand(program: Command): void {
  program
    .command('escalations')
    .description("Work with the escalation log of another agent's loops")
    .command('check')
    .description('Log an escalation if every plan in the current set of a loop was rejected')
    .requiredOption('--loop <id>', 'the loop to check')
    .requiredOption('--comparisons <file>', 'the sets of candidate plans (multi_plan_comparison.json)')
    .requiredOption('--rejections <file>', 'the rejected plans (plan_rejection_log.json)')
    .requiredOption('--log <file>', 'the log to append to (plan_escalation_log.json), created if missing')
    .option('--fallback', "answer a loop's first escalation with adjusted weights to regenerate with")
    .action(async (options: CheckOptions): Promise<void> => {
      const { checkLoopFiles } = await import('./escalations/check.js')
      console.log(await checkLoopFiles(options))
    })
}

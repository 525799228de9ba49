// The operator's commands.
import { Argument, type Command, Option } from 'commander';
import type { Phase } from '../../protocol/reply.js';
import type { JournalStatus } from '../../store/store.js';
import { count, lazily } from '../command.js';

const PHASES: Phase[] = ['idle', 'working', 'collecting', 'waiting', 'human'];
const STATUSES: JournalStatus[] = ['ok', 'failed', 'denied', 'unknown', 'skipped', 'waiting', 'sending', 'running'];

export function addOperatorCommands(program: Command): void {
  addLooking(program);
  addActing(program);
}

function addLooking(program: Command) {
  const listing = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option('--assistant <name>', "only this assistant's")
      .option('--limit <number>', 'the most rows to print', count, 100)
      .option('--json', 'print JSON');

  listing('list', 'list conversations, the most recently active first')
    .addOption(new Option('--phase <phase>', 'only those in this phase').choices(PHASES))
    .option('--attention', 'only those with an approval, a handover, an unknown write, an error or a failing push')
    .option('--user <id>', "only this user's")
    .option('--since <duration>', 'only those active in the last 30m, 1h, 7d, …')
    .action(lazily(async () => (await import('./lists.js')).list));

  program
    .command('show <id>')
    .description("show a conversation's transcript, state and calls")
    .option('--json', 'print JSON')
    .action(lazily(async () => (await import('./show.js')).show));

  listing('calls', 'list calls, the newest first')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .option('--tool <name>', "only this tool's")
    .option('--conversation <id>', "only this conversation's")
    .option('--since <duration>', 'only those of the last 30m, 1h, 7d, …')
    .action(lazily(async () => (await import('./lists.js')).calls));

  program
    .command('stats')
    .description('say what became of tasks, where users gave up, and what it cost')
    .option('--since <duration>', 'over the last 1h, 30d, …', '7d')
    .option('--assistant <name>', "only this assistant's")
    .option('--json', 'print JSON')
    .action(lazily(async () => (await import('./stats.js')).stats));

  listing('pushes', 'list replies that their channel has not taken, the oldest first').action(
    lazily(async () => (await import('./lists.js')).pushes),
  );
}

function addActing(program: Command) {
  const signalling = (usage: string, description: string) =>
    program.command(usage).description(description).option('--json', 'print the reply as JSON');

  for (const decision of ['approve', 'deny'] as const) {
    const command = signalling(`${decision} <call>`, `${decision} a waiting call`)
      .option('--by <name>', "who decides (default: for an approver's wait, your user name)")
      .option('--reason <text>', 'why; the model is told this, so it may reach the user')
      .option('--note <text>', 'a remark for staff only, kept with the call')
      .action(lazily(async () => (await import('./signal.js')).decide(decision)));
    if (decision === 'approve')
      command.option('--for-user', "confirm, in the user's place, a call that waits for them");
  }

  signalling('settle <call>', 'record the true outcome of an unknown write, and tell the user')
    .addArgument(new Argument('<outcome>').choices(['ok', 'failed']))
    .option('--by <name>', 'who found it out (default: your user name)')
    .action(lazily(async () => (await import('./signal.js')).settle));

  signalling('acknowledge <id>', "mark a conversation's error reply as seen, so that it needs no more attention")
    .option('--by <name>', 'who has seen it (default: your user name)')
    .action(lazily(async () => (await import('./signal.js')).acknowledge));

  signalling('handover <id>', 'put a person in charge of a conversation, or give it back to the assistant')
    .addArgument(new Argument('<to>').choices(['human', 'assistant']))
    .option('--by <name>', 'who takes it over, as the desk then shows (default: nobody yet)')
    .action(lazily(async () => (await import('./signal.js')).handover));

  signalling('notify <id> <text>', "send a conversation's user this text as it is")
    .option('--by <name>', 'the author that the user is shown (default: none)')
    .action(lazily(async () => (await import('./signal.js')).notify));

  signalling('cancel <id>', "stop a conversation's turn, and drop its tasks and waits").action(
    lazily(async () => (await import('./signal.js')).cancel),
  );

  program
    .command('pause <tool>')
    .description('stop all workers from calling a tool')
    .option('--assistant <name>', 'for this assistant (default: the top level)')
    .addOption(new Option('--all', 'for every assistant').conflicts('assistant'))
    .action(lazily(async () => (await import('./pause.js')).pause));

  program
    .command('resume <tool>')
    .description('let a paused tool be called again')
    .option('--assistant <name>', 'for this assistant (default: the top level)')
    .addOption(new Option('--all', 'for every assistant').conflicts('assistant'))
    .action(lazily(async () => (await import('./pause.js')).resume));

  program
    .command('forget [id]')
    .description('erase a conversation from Temporal and the store, for good')
    .option('--user <id>', "erase all of this user's conversations, and their memory")
    .option('--assistant <name>', 'with --user: only what this assistant has (default: what any has)')
    .option('--yes', 'do not ask first')
    .action(lazily(async () => (await import('./forget.js')).forget));
}

#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError } from 'commander';
import { withContext } from './context.js';
import { exit, report } from './exit.js';
import { addOperatorCommands } from './operate/index.js';
import { addReplayCommands } from './replay/index.js';

const { version, description } = createRequire(import.meta.url)('#root/package.json');

const program = new Command('errand')
  .description(description)
  .version(version)
  .option('--config <file>', 'the configuration (default: errand.yaml, .json or .ts in this folder)')
  .option('--data <dir>', 'where the store and the development Temporal keep their files', '.errand')
  .configureHelp({ showGlobalOptions: true });

program
  .command('init')
  .description('write a starter configuration')
  .option('--openapi <file>', "start from your API's OpenAPI document")
  .option('--base-url <url>', 'where that API is, if the document does not say')
  .action(async (options, command) => {
    const { init } = await import('./init.js');
    await withContext(command, (context) => init(context, options));
  });

program
  .command('dev')
  .description('run Temporal (unless TEMPORAL_ADDRESS is set), the worker and the gateway')
  .option('--port <number>', "the gateway's port", port, 8080)
  .option('--suggest <text>', 'the message in the curl line that it prints', 'What can you do?')
  .action(async (options, command) => {
    const { dev } = await import('./dev.js');
    await withContext(command, (context) => dev(context, options));
  });

program
  .command('worker')
  .description('run the worker, which holds the conversations')
  .option('--metrics-port <number>', 'serve Prometheus metrics on this port', port)
  .option('--metrics-host <address>', 'and on this address', '127.0.0.1')
  .action(async (options, command) => {
    const { worker } = await import('./worker.js');
    await withContext(command, (context) => worker(context, options));
  });

program
  .command('serve')
  .description('run the gateway: the HTTP API and the chat page')
  .option('--port <number>', 'the port to listen on', port, 8080)
  .option('--host <address>', 'the address to listen on; beyond loopback, needs ERRAND_API_KEY')
  .action(async (options, command) => {
    const { serve } = await import('./serve.js');
    await withContext(command, (context) => serve(context, options));
  });

program
  .command('chat')
  .description('talk in the terminal, beside a running errand dev or worker')
  .argument('[id]', 'the conversation to continue (default: a new one)')
  .option('--user <id>', 'the userId to send')
  .option('--context <json>', 'the context to send, as a JSON object', json)
  .action(async (id, options, command) => {
    const { chat } = await import('./chat.js');
    await withContext(command, (context) => chat(context, id, { userId: options.user, context: options.context }));
  });

program
  .command('tools')
  .description('list the tools in the catalog')
  .option('--json', 'print JSON, with each parameter schema')
  .action(async (options, command) => {
    const { tools } = await import('./tools.js');
    await withContext(command, (context) => tools(context, options));
  });

program
  .command('doctor')
  .description('check the configuration, Temporal, the store, the tools and the models')
  .action(async (_options, command) => {
    const { doctor } = await import('./doctor.js');
    await withContext(command, doctor);
  });

addOperatorCommands(program);
addReplayCommands(program);

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('It must be JSON, such as {"customerId":"c-17"}.');
  }
}

program.parseAsync().catch(report).then(exit);

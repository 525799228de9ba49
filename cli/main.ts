#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError } from 'commander';
import { lazily } from './command.js';
import { exit, report } from './exit.js';
import { addOperatorCommands } from './operate/index.js';
import { addReplayCommands } from './replay/index.js';

const { version, description } = createRequire(import.meta.url)('#root/package.json');

const program = new Command('errand')
  .description(description)
  .version(version)
  .option('--config <file>', 'the configuration (default: errand.yaml, .json, .ts or .js in this folder)')
  .option('--data <dir>', 'where the store and the development Temporal keep their files', '.errand')
  .configureHelp({ showGlobalOptions: true });

program
  .command('init')
  .description('write a starter configuration')
  .option('--openapi <file>', "start from your API's OpenAPI document")
  .option('--base-url <url>', 'where that API is, if the document does not say')
  .action(lazily(async () => (await import('./init.js')).init));

program
  .command('dev')
  .description('run Temporal (unless TEMPORAL_ADDRESS is set), the worker and the gateway')
  .option('--port <number>', "the gateway's port", port, 8080)
  .option('--suggest <text>', 'the message in the curl line that it prints', 'What can you do?')
  .action(lazily(async () => (await import('./dev.js')).dev));

program
  .command('worker')
  .description('run the worker, which holds the conversations')
  .option('--metrics-port <number>', 'serve Prometheus metrics on this port', port)
  .option('--metrics-host <address>', 'and on this address', '127.0.0.1')
  .action(lazily(async () => (await import('./worker.js')).worker));

program
  .command('serve')
  .description('run the gateway: the HTTP API and the chat page')
  .option('--port <number>', 'the port to listen on', port, 8080)
  .option('--host <address>', 'the address to listen on; beyond loopback, needs ERRAND_API_KEY')
  .action(lazily(async () => (await import('./serve.js')).serve));

program
  .command('chat')
  .description('talk in the terminal, beside a running errand dev or worker')
  .argument('[id]', 'the conversation to continue (default: a new one)')
  .option('--assistant <name>', 'the assistant to talk to (default: the top level)')
  .option('--user <id>', 'the userId to send')
  .option('--context <json>', 'the context to send, as a JSON object', json)
  .action(lazily(async () => (await import('./chat.js')).chat));

program
  .command('tools')
  .description('list the tools in the catalog')
  .option('--assistant <name>', "this assistant's (default: the top level's)")
  .option('--json', 'print JSON, with each parameter schema')
  .action(lazily(async () => (await import('./tools.js')).tools));

program
  .command('doctor')
  .description('check the configuration, Temporal, the store, the tools and the models')
  .option('--assistant <name>', "only this assistant's tools and models")
  .action(lazily(async () => (await import('./doctor.js')).doctor));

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

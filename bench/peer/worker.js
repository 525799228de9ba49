// The peer's worker. Each operation of the shop is an activity.
const { setFlagsFromString } = require('node:v8');
const { OpenAIProvider } = require('@openai/agents-openai');
const { OpenAIAgentsPlugin } = require('@temporalio/openai-agents');
const { DefaultLogger, NativeConnection, Runtime, Worker } = require('@temporalio/worker');

const { address, taskQueue, modelUrl, shopUrl, routes, tuning, heapFlag } = JSON.parse(process.argv[2]);

function activityOf({ method, path }) {
  return async (args) => {
    const url = new URL(shopUrl + path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(args[name])));
    if (method === 'GET' && !path.includes('{')) url.search = new URLSearchParams(args);
    const response = await fetch(url, { method, body: method === 'POST' ? JSON.stringify(args) : undefined });
    return response.json();
  };
}

/** As Errand's worker. */
class UnwatchedWorker extends Worker {
  static createWorkflowCreator(bundle, options, logger) {
    return Worker.createWorkflowCreator(bundle, { ...options, isolateExecutionTimeoutMs: undefined }, logger);
  }
}

async function main() {
  setFlagsFromString(heapFlag);
  Runtime.install({ logger: new DefaultLogger('ERROR') });
  const modelProvider = new OpenAIProvider({ baseURL: modelUrl, apiKey: 'none', useResponses: false });
  const worker = await (tuning ? UnwatchedWorker : Worker).create({
    connection: await NativeConnection.connect({ address }),
    taskQueue,
    workflowsPath: require.resolve('./workflows.js'),
    activities: Object.fromEntries(routes.map((route) => [route.name, activityOf(route)])),
    plugins: [new OpenAIAgentsPlugin({ modelProvider })],
    ...tuning,
    // Room for every conversation that a workload has open. With many more, its workflows fill the heap.
    maxCachedWorkflows: 320,
  });
  console.log('ready');
  await worker.run();
}

main();

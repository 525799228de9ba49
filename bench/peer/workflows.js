// The peer: one long-lived workflow for each conversation, built from the parts that the plugin's README recommends.
const { Agent } = require('@openai/agents-core');
const {
  activityAsTool,
  TemporalOpenAIRunner,
  WorkflowSafeMemorySession,
} = require('@temporalio/openai-agents/workflow');
const { condition, defineUpdate, proxyLocalActivities, setHandler } = require('@temporalio/workflow');

function toolOf({ name, description, parameters, write, local }) {
  const tool = activityAsTool({ name, description, parameters }, { startToCloseTimeout: '10s', strict: false });
  if (write) return { ...tool, needsApproval: async () => true };
  if (!local) return tool;
  // The plugin has no option for this.
  const activity = proxyLocalActivities({ startToCloseTimeout: '10s' })[name];
  return { ...tool, invoke: async (_context, input) => JSON.stringify(await activity(JSON.parse(input))) };
}

exports.chat = async function chat({ instructions, model, tools, answer }) {
  const toolUseBehavior = answer ? () => ({ isFinalOutput: true, finalOutput: answer }) : 'run_llm_again';
  const agent = new Agent({ name: 'Shop', instructions, model, tools: tools.map(toolOf), toolUseBehavior });
  const runner = new TemporalOpenAIRunner();
  const session = new WorkflowSafeMemorySession();
  let paused;

  setHandler(defineUpdate('say'), async (text) => {
    const resumed = text === 'yes' ? paused : undefined;
    for (const call of resumed?.interruptions ?? []) resumed.state.approve(call);
    const result = await runner.run(agent, resumed?.state ?? text, { session });
    paused = result.interruptions.length > 0 ? result : undefined;
    return paused ? 'Shall I go ahead?' : result.finalOutput;
  });
  await condition(() => false);
};

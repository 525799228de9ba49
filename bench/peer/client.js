// The peer's caller: an update, which also starts the workflow in a conversation's first turn.
const { OpenAIProvider } = require('@openai/agents-openai');
const { Client, Connection, WithStartWorkflowOperation } = require('@temporalio/client');
const { OpenAIAgentsPlugin } = require('@temporalio/openai-agents');

exports.connect = async ({ address, taskQueue, agent, useLocalActivity }) => {
  const connection = await Connection.connect({ address });
  const plugin = new OpenAIAgentsPlugin({ modelProvider: new OpenAIProvider(), modelParams: { useLocalActivity } });
  const { workflow } = new Client({ connection, plugins: [plugin] });
  const started = new Set();
  return {
    say(workflowId, text) {
      if (started.has(workflowId)) return workflow.getHandle(workflowId).executeUpdate('say', { args: [text] });
      started.add(workflowId);
      const options = { workflowId, taskQueue, args: [agent], workflowIdConflictPolicy: 'FAIL' };
      const startWorkflowOperation = new WithStartWorkflowOperation('chat', options);
      return workflow.executeUpdateWithStart('say', { args: [text], startWorkflowOperation });
    },
    close: () => connection.close(),
  };
};

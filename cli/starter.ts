// The files that `errand init` writes.
import { stringify } from 'yaml';
import { SUGGESTED_MODEL } from '../protocol/config/model.js';

export interface ApiSource {
  openapi: string;
  baseUrl?: string;
}

/** Reserved never to resolve, so that no call goes anywhere by accident. */
export const NO_ADDRESS = 'https://your-api.invalid';

export const SAMPLE_FILE = 'errand-tools.ts';

const head = (schema: string) => `# yaml-language-server: $schema=${schema}
instructions: You are a helpful assistant. Be brief.

# Without a model, rules route each message and templates word the replies.
# model:
#   name: ${SUGGESTED_MODEL}
#   apiKey: \${OPENAI_API_KEY}
#   baseUrl: https://api.openai.com/v1 # or any compatible server
`;

export const configForApi = (schema: string, source: ApiSource) => `${head(schema)}
${stringify({ tools: [source] }, { lineWidth: 0 })}    # headers:
    #   Authorization: Bearer \${API_TOKEN}

overrides:
  # someSearch: { readOnly: true } # a POST that changes nothing needs no confirmation
  # someRefund: { confirm: approver }
  # someDeletion: { deny: true }
`;

export const configForSample = (schema: string) => `${head(schema)}
tools:
  - module: ./${SAMPLE_FILE}
  # - openapi: ./openapi.yaml
  #   baseUrl: http://127.0.0.1:9000

overrides:
  listNotes:
    template: "Your notes: {{ result | join: '; ' | default: 'none yet' }}."
  addNote:
    template: "Noted: {{ result.text }}"
`;

export const SAMPLE_TOOLS = `// Two tools to start from. The notes are in memory, so they last until Errand stops or you save this file.
import { defineTool, z } from 'errand';

const notes: { conversationId: string; text: string }[] = [];

export const listNotes = defineTool({
  name: 'listNotes',
  description: 'List my notes',
  readOnly: true,
  run: (_args, { conversationId }) =>
    notes.filter((note) => note.conversationId === conversationId).map((note) => note.text),
});

// Without readOnly a tool is a write, which the user confirms before it runs.
export const addNote = defineTool({
  name: 'addNote',
  description: 'Add a note',
  parameters: z.object({ text: z.string().describe('Text of the note') }),
  run: ({ text }, { conversationId }) => {
    notes.push({ conversationId, text });
    return { text };
  },
});
`;

// What Errand says, with no model, to small talk and about itself.
import type { Services } from '../../services.js';
import type { SmallTalk } from '../values/index.js';
import { actionOf } from './labels.js';
import { type Voice, voiceOf } from './voice.js';

type Setting = Pick<Services, 'config' | 'catalog'>;

export const MAX_SUGGESTIONS = 8;

/** Missing where there are neither tools nor documents. */
export function abilitiesOf({ config, catalog }: Setting, voice: Voice): string | undefined {
  const actions = catalog.tools.slice(0, MAX_SUGGESTIONS).map((tool) => `- ${actionOf(tool.name, tool, voice)}`);
  const list = actions.length > 0 && [voice.say('canDo'), ...actions].join('\n');
  return [list, config.knowledge && voice.say('canQuote')].filter(Boolean).join('\n\n') || undefined;
}

/** `isBrief` keeps a greeting from burying the question that follows it. */
export function replyTo(
  talk: SmallTalk,
  setting: Setting,
  { language, isBrief }: { language: string; isBrief: boolean },
): string {
  const voice = voiceOf(setting.config, language);
  const introduction = `${abilitiesOf(setting, voice) ?? voice.say('canDoNothing')}\n\n${voice.say('noModel')}`;
  switch (talk) {
    case 'help':
      return isBrief ? `${introduction} ${voice.say('wayOut', { drop: voice.word('drop') })}` : introduction;
    case 'greeting':
      return isBrief ? voice.say('hello') : `${voice.say('hello')} ${introduction}`;
    case 'thanks':
      return voice.say('welcome');
    case 'goodbye':
      return voice.say('farewell');
  }
}

import ms from 'ms';
import { z } from 'zod';

const EXAMPLE = 'must be a duration with its unit, such as 500ms, 10s, 30m, 12h or 7d';

/** Text such as `30m`, read as milliseconds. A bare number is refused, since its unit would be a guess; 0 needs none. */
export const duration = z
  .union([z.literal(0), z.string().regex(/^\d+(\.\d+)? ?[a-z]+$/i, EXAMPLE)], EXAMPLE)
  .transform((text) => (text === 0 ? 0 : ms(text as ms.StringValue)))
  .pipe(z.number(EXAMPLE));

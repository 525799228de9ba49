// A schema with a `discriminator` and no `oneOf` is a union too: of itself and the schemas that extend it.
import { isObject, type JsonObject, listOf, objectOf, textOf } from '../../../support/json.js';
import { lazy } from '../../../support/lazy.js';
import { choicesOf } from './keywords.js';

const HOMES = ['#/components/schemas', '#/definitions'];

/** Gives the branches of a part of a schema, as `choicesOf` does, and the same objects each time. */
export function choicesWithSubtypes(follow: (node: unknown) => JsonObject): (part: JsonObject) => JsonObject[] {
  const known = new Map<JsonObject, JsonObject[]>();
  const extenders = lazy(() => {
    const byParent = new Map<JsonObject, string[]>();
    for (const $ref of HOMES.flatMap((home) => Object.keys(follow({ $ref: home })).map((name) => `${home}/${name}`))) {
      for (const parent of listOf(follow({ $ref }).allOf).map(follow).filter(discriminatorOf)) {
        byParent.set(parent, [...(byParent.get(parent) ?? []), $ref]);
      }
    }
    return byParent;
  });

  function subtypesOf(parent: JsonObject): JsonObject[] {
    const { mapping, defaultMapping = [] } = objectOf(parent.discriminator);
    const mapped = [Object.values(objectOf(mapping)), defaultMapping].flat().map(textOf);
    const references = mapped.map((target) => (target.includes('/') ? target : `${HOMES[0]}/${target}`));
    const subtypes = [...new Set([...references, ...(extenders().get(parent) ?? [])])]
      .map(($ref) => ({ $ref }))
      .filter((subtype) => follow(subtype) !== parent && Object.keys(follow(subtype)).length > 0);
    // The first adds nothing to the parent, for a value of a kind that has no schema of its own.
    return subtypes.length > 0 ? [{ allOf: [] }, ...subtypes] : [];
  }

  return (part) => {
    const listed = choicesOf(part);
    if (listed.length > 0 || !discriminatorOf(part)) return listed;
    if (!known.has(part)) known.set(part, subtypesOf(part));
    return known.get(part) ?? [];
  };
}

/** The name of the property that tells the branches apart. Swagger gives it bare. */
export const discriminatorOf = ({ discriminator }: JsonObject): string =>
  textOf(isObject(discriminator) ? discriminator.propertyName : discriminator);

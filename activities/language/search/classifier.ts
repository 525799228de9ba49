// Tells which class a text belongs to: logistic regression over TF-IDF vectors, trained by gradient descent.
// It has no randomness, so every worker learns the same from the same examples.

/** Those of one text, each with how much it counts. */
export type Features = ReadonlyMap<string, number>;

export interface Example {
  class: unknown;
  features: Features;
}

export interface Match<Taught> {
  /** Those of all classes add up to less than 1, and the rest is for "none of them". */
  probability: number;
  /** From 0 to 1, how much of the text the class's examples account for between them. */
  coverage: number;
  /** The class's example that the text is most like, and from 0 to 1 how like. */
  example: Taught;
  closeness: number;
}

/** Of length 1, by feature. */
type Vector = Map<string, number>;

interface Class<Taught> {
  members: { example: Taught; vector: Vector }[];
  /** For the text in hand: first its score, and then its probability. */
  value: number;
}

const EPOCHS = 10;
/** It falls to nothing as training goes on. */
const LEARNING_RATE = 4;
/** The score that a class must beat to be likelier than none. */
const NONE = 1;
/** A feature that more classes have tells them apart no more. Leaving it out keeps training linear in the examples. */
const MAX_CLASSES_OF_FEATURE = 32;

/** Gives a function that finds a text's `limit` likeliest classes, of those that share a feature with it. */
export function trainClassifier<Taught extends Example>(examples: Taught[]) {
  const counts = new Map<string, number>();
  for (const { features } of examples) {
    for (const feature of features.keys()) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  }

  /** A feature that no example has weighs most, so the more of a text is unknown, the less its known part counts. */
  function vectorOf(features: Features): Vector {
    const rarityOf = (feature: string) => 1 + Math.log((examples.length + 1) / ((counts.get(feature) ?? 0) + 1));
    const values = [...features].map(([feature, weight]) => [feature, weight * rarityOf(feature)] as const);
    const length = Math.hypot(...values.map(([, value]) => value));
    return new Map(values.map(([feature, value]) => [feature, value / length]));
  }

  const classes = new Map<unknown, Class<Taught>>();
  for (const example of examples) {
    const own = classes.get(example.class) ?? { members: [], value: 0 };
    own.members.push({ example, vector: vectorOf(example.features) });
    classes.set(example.class, own);
  }

  /** By feature, its weight for each class that has it. */
  const weights = new Map<string, { of: Class<Taught>; weight: number }[]>();
  for (const of of classes.values()) {
    for (const feature of new Set(of.members.flatMap(({ example }) => [...example.features.keys()]))) {
      const list = weights.get(feature) ?? [];
      list.push({ of, weight: 0 });
      weights.set(feature, list);
    }
  }

  /** The weights that bear on a text, and the classes that they are of. */
  function inputOf(vector: Vector) {
    const terms = [...vector].flatMap(([feature, value]) => {
      const list = weights.get(feature) ?? [];
      return list.length > MAX_CLASSES_OF_FEATURE ? [] : { list, value };
    });
    const touched = new Set<Class<Taught>>();
    for (const { list } of terms) for (const { of } of list) touched.add(of);
    return { terms, touched: [...touched] };
  }

  /** Leaves each class's probability in its `value`. A class that shares no feature scores 0. */
  function predict({ terms, touched }: ReturnType<typeof inputOf>): void {
    for (const each of touched) each.value = 0;
    for (const { list, value } of terms) for (const { of, weight } of list) of.value += weight * value;
    let total = Math.exp(NONE) + classes.size - touched.length;
    for (const each of touched) total += each.value = Math.exp(each.value);
    for (const each of touched) each.value /= total;
  }

  // The classes take turns, and each counts alike however many examples it has.
  const lessons = [...classes.values()]
    .flatMap((right) => {
      const share = examples.length / classes.size / right.members.length;
      return right.members.map(({ vector }, n, { length }) => ({
        ...inputOf(vector),
        right,
        share,
        place: n / length,
      }));
    })
    .sort((a, b) => a.place - b.place);
  for (let left = EPOCHS; left > 0; left--) {
    for (const lesson of lessons) {
      predict(lesson);
      const rate = (LEARNING_RATE * lesson.share * left) / EPOCHS;
      for (const { list, value } of lesson.terms) {
        for (const entry of list) entry.weight += rate * value * (Number(entry.of === lesson.right) - entry.of.value);
      }
    }
  }

  return (features: Features, limit: number): Match<Taught>[] => {
    const vector = vectorOf(features);
    const sumOver = (part: (feature: string, value: number) => number) =>
      [...vector].reduce((sum, [feature, value]) => sum + value * part(feature, value), 0);
    const input = inputOf(vector);
    predict(input);
    const likeliest = input.touched.sort((a, b) => b.value - a.value).slice(0, limit);
    return likeliest.map(({ members, value: probability }) => {
      const nearest = members
        .map(({ example, vector }) => ({ example, closeness: sumOver((feature) => vector.get(feature) ?? 0) }))
        .reduce((a, b) => (b.closeness > a.closeness ? b : a));
      const coverage = sumOver((feature, value) => (members.some(({ vector }) => vector.has(feature)) ? value : 0));
      return { ...nearest, probability, coverage };
    });
  };
}

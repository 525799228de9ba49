// Everyday English words that people and API descriptions use for one another.
import { termsOf } from './terms.js';

const GROUPS = `buy purchase, book reserve, price cost fee fare, pay payment, find search lookup, delete remove erase,
create add new, change update modify edit, cancel revoke, start begin launch, stop end halt, send transfer, close shut,
combine merge join concatenate, calculate compute, check verify validate, delivery shipping shipment, parcel package,
refund reimburse, invoice bill, stock inventory, product item, shop store, customer client, person individual people,
employee staff worker, company business organization, appointment meeting, address location, phone telephone,
car vehicle, house home apartment, movie film, song music, picture image photo, problem issue fault, repair fix,
doctor physician, job employment labor, current latest, previous past earlier`;

const synonyms = new Map(
  GROUPS.split(',')
    .map(termsOf)
    .flatMap((group) => group.map((term) => [term, group.filter((other) => other !== term)] as const)),
);

export const synonymsOf = (term: string) => synonyms.get(term) ?? [];

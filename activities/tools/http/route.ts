// An HTTP operation in terms that OpenAPI, Swagger and endpoint files all come down to.
import type { Schema } from '../../../protocol/tool.js';
import type { Styled } from './styles.js';

export interface Field extends Styled {
  place: 'path' | 'query' | 'header' | 'cookie';
  schema: Schema;
  required: boolean;
  /** Set if the value is the whole query, written as a body of this type would be. */
  whole?: Pick<Body, 'mediaType' | 'styles'>;
}

export interface Body {
  mediaType: string;
  schema: Schema;
  /** Set if the API also takes the body as multipart, which is then used to carry a file. */
  offersMultipart?: boolean;
  /** Set if the document says outright that the body may be left out. */
  optional?: boolean;
  /** How the fields of a form are written, where not in the usual way. */
  styles?: Record<string, Omit<Styled, 'name'>>;
}

export interface Inputs {
  fields: Field[];
  body?: Body;
}

export interface Route {
  method: string;
  /** Absolute, with a `{name}` for each path parameter. */
  url: string;
  inputs(): Inputs;
  /** Whether the description promises JSON, and no page, with this status. */
  promisesJson?(status: number): boolean;
}

export const PLACEHOLDER = /\{([^{}]+)\}/g;

export const placeholdersIn = (url: string) => [
  ...new Set(Array.from(url.matchAll(PLACEHOLDER), ([, name = '']) => name)),
];

/** `json-seq` is not one JSON value but a series of them. */
export const isJsonType = (mediaType: string) => /[/+]json\b(?!-seq)|^(\*|application)\/\*$/i.test(mediaType);
export const FORM = 'application/x-www-form-urlencoded';
export const MULTIPART = 'multipart/form-data';

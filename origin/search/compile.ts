/** Turns a parsed query into an FTS5 expression, and bounds for SQL to apply beside it. */
import { facet } from "./facets.ts";
import { type Bound, invalidQuery, type Query, type Term } from "./query.ts";
import { dottedPairsOf } from "./tokens.ts";

export interface Vocabulary {
  /** An expression for everything that may be searched. FTS5 can only negate within something. */
  universe: string;
  /** The user ids that a handle, or `me`, stands for. */
  usersNamed(handle: string): bigint[];
  /** The id under which a post is listed: that of its last version, if it was edited. */
  lastVersionOf(id: bigint): bigint;
}

export interface CompiledQuery {
  /** Undefined when the query has only bounds. */
  match: string | undefined;
  bounds: { bound: Bound; negated: boolean }[];
}

export function compileQuery(query: Query, vocabulary: Vocabulary): CompiledQuery {
  const bounds: CompiledQuery["bounds"] = [];
  const indexed: Query[] = [];
  for (const part of conjunctsOf(query)) {
    const inner = part.kind === "not" ? part.operand : part;
    if (inner.kind === "bound") bounds.push({ bound: inner, negated: inner !== part });
    else indexed.push(part);
  }
  return { match: indexed.length > 0 ? allOf(indexed, vocabulary) : undefined, bounds };
}

/** Users' text reaches FTS5 only through here, as a string. */
export function literal(...tokens: string[]): string {
  return `"${tokens.join(" ").replaceAll('"', '""')}"`;
}

function conjunctsOf(query: Query): Query[] {
  return query.kind === "and" ? query.operands.flatMap(conjunctsOf) : [query];
}

function joined(operator: "AND" | "OR", expressions: string[]): string {
  const text = expressions.join(` ${operator} `);
  return expressions.length > 1 ? `(${text})` : text;
}

function allOf(parts: Query[], vocabulary: Vocabulary): string {
  const wanted: string[] = [];
  const unwanted: string[] = [];
  for (const part of parts) {
    if (part.kind === "not") unwanted.push(expression(part.operand, vocabulary));
    else wanted.push(expression(part, vocabulary));
  }
  const base = wanted.length > 0 ? joined("AND", wanted) : vocabulary.universe;
  return unwanted.length > 0 ? `(${base} NOT ${joined("OR", unwanted)})` : base;
}

function expression(query: Query, vocabulary: Vocabulary): string {
  switch (query.kind) {
    case "and":
    case "not":
      return allOf(conjunctsOf(query), vocabulary);
    case "or":
      return joined(
        "OR",
        query.operands.map((part) => expression(part, vocabulary)),
      );
    default:
      return termExpression(query, vocabulary);
  }
}

function termExpression(term: Term, { usersNamed, lastVersionOf }: Vocabulary): string {
  switch (term.kind) {
    case "phrase":
      return literal(...term.words) + (term.isPrefix ? "*" : "");
    case "label":
      return literal(term.label) + (term.isPrefix ? "*" : "");
    case "trait":
      return literal(facet.trait(term.trait));
    case "dotted": {
      const pairs = dottedPairsOf(term.name).map((pair) => literal(facet.dottedPair(pair)));
      const inText = joined("AND", [...pairs, literal(...term.words)]);
      return joined("OR", [literal(facet.site(term.name)), inText]);
    }
    case "post": {
      // A link may name the author by any handle, or by none.
      const links = ["status", "statuses"].map((word) => literal(word, String(term.id)));
      return joined("OR", [literal(facet.post(lastVersionOf(term.id))), ...links]);
    }
    case "person": {
      const byId = usersNamed(term.handle).map((userId) => facet.user(term.role, userId));
      const byHandle = term.handle === "me" ? [] : [facet.handle(term.role, term.handle)];
      return joined(
        "OR",
        [...byId, ...byHandle].map((token) => literal(token)),
      );
    }
    case "bound":
      throw invalidQuery(
        `${term.name}: applies to the whole query, so it cannot be part of an OR or a negated group. Move it outside.`,
      );
  }
}

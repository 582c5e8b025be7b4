// extension.py writes facts.js beside the scripts. Only TypeScript reads this file.

declare const facts: {
  /** The name of the first lesson. */
  first: string;
  /** The title of each notebook that came with the course, by its name. */
  titles: Record<string, string>;
  /** The Python that makes the site's kernel fetch zeclib's code. */
  fetchZeclib: string;
  onSite: boolean;
  version: string;
};
export default facts;

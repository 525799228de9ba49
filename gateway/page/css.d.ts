/** The build puts a style sheet's minified text in the place of its import. */
declare module '*.css' {
  const text: string;
  export default text;
}

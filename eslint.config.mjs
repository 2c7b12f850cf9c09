import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  // These run in a page, or hold functions that are sent to one.
  { files: ['**/*.js', 'tests/conformance/**', 'tests/cross/**'], languageOptions: { globals: globals.browser } },
  { files: ['integrations/npm/**'], languageOptions: { globals: globals.node } },
];

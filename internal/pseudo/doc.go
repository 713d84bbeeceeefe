// Package pseudo makes a pseudo-locale: readable text that looks foreign and runs long, so that
// untranslated strings and tight layouts show before any translation exists.
package pseudo

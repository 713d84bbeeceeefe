// Package cldr chooses plural forms and formats numbers, prices, units, dates, lists and relative times
// for every locale of Unicode CLDR 48.2. It also knows how locales relate: see [Parents] and [Matcher].
//
// Call [For] once and keep the [Locale]. Its data is decoded on first use; from then on the Append
// methods allocate nothing beyond growing their destination. All values are safe for concurrent use.
//
// Dates use the locale's default calendar, which is Gregorian, Buddhist or Persian. Numbers use its
// default digits and round half away from zero, as JavaScript's Intl does.
//
// The embedded data is © Unicode, Inc.; its licence is in the data folder.
package cldr

//go:generate go run ./internal/generate

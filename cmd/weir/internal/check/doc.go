// Package check finds the faults of a site folder without serving it.
//
// An error is what keeps the site from loading or puts wrong text on a page. A warning is what
// works but deserves a look, such as a message that falls back to the default locale.
package check

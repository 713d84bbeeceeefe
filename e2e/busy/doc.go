// Package busy tests the busy page in Chromium: its retries, its puzzle, and a refused form.
package busy

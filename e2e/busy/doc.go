// Package busy tests the busy page's retries in Chromium.
package busy

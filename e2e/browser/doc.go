// Package browser tests the editor, the dashboard, the public pages and the busy page in Chromium.
//
// The accessibility test needs "npm ci" in the parent folder. To look at every screen:
//
//	go test ./browser -run TestEveryScreen -screenshots /tmp/screens
package browser

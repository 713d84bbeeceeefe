// Package dev serves a site while it is being written.
//
// One loop watches the files and keeps a runner in step with them: a site in this process for a
// folder, or the user's program for a Go project. The browser talks to that site itself, whose pages
// get a reload script from package devmode. While no site runs, a placeholder answers at its
// address, so that the browser has a page to show the errors on.
package dev

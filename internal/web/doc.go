// Package web bounds what clients can make a server hold before any handler runs: connections,
// and the memory for request bodies that have been announced but not sent.
package web

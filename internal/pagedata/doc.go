// Package pagedata reads the JSON files that are the dot of a folder's pages.
package pagedata

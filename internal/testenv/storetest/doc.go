// Package storetest runs one test on both database engines.
package storetest

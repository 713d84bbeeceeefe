// Package chaos tests real weir processes while Redis, the database and the servers themselves fail.
//
// By default the tests are brief. The build tag "chaos" runs them at full length, and also holds
// them to their time limits, for which they need a machine that is not starved:
//
//	go test -tags chaos -parallel 16 ./chaos
package chaos

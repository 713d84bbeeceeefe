// Package traffic holds the numbers that a site keeps about its pages.
package traffic

// Package datadir makes the folder that holds a site's database and admin token.
package datadir

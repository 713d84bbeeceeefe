// Package access keeps the admin listener's named tokens and its sessions in the database, so that
// every server and the command line agree on them. Secrets have 128 random bits, so a fast hash
// protects them, and only that hash is stored.
package access
